// One run of one task on given texts of the rule files: paid for, judged and stored.
import { newUid } from "../../base/store/jsonl.ts";
import { utcStamp } from "../../base/time.ts";
import { isSettled, judgeChecks } from "../../cases/task/judge.ts";
import type { Outcome, Task } from "../../cases/task/task.ts";
import type { Failure, RunResult, Settled, Target } from "../../host/client.ts";
import type { Calls } from "../../host/spender.ts";
import { writeEvidence } from "../evidence.ts";
import type { History } from "../history.ts";
import type { Runner } from "../runner.ts";
import type { TaskRecord } from "../stored.ts";
import type { RemovedRule, Workspace } from "../workspace/workspace.ts";
import { outcomeKey, storedName, type TaskFiles } from "./setting.ts";

export const TASK_LIMITS = { maxTurns: 30, timeoutSeconds: 300 } as const;
const PROMPT_LIMITS = { maxTurns: 1, timeoutSeconds: 120 } as const;

/** So many runs with no answer, and none with one, end a call. */
export const MOST_UNANSWERED = 4;

/** What all the runs of one command share. */
export interface TaskContext {
  runner: Runner;
  history: History;
  files: TaskFiles;
  /** The model that the user's own client uses today. */
  clientModel?: string | null;
  /** Called only for a task that runs in the repository. */
  workspace(): Promise<Workspace>;
}

export interface TaskVariant {
  /** The rule files that differ from the checkout's, with their text in this run. */
  changed: readonly Target[];
  /** Only `with`, `without`, `control` and `confirm` count toward a deletion. */
  purpose: string;
  /** The ids of the rules that it lacks or, in a control, has inverted. */
  removed: readonly string[];
  /** Today's rules, by id. Given these, a run in the repository speaks only for those whose file it loaded. */
  rules?: ReadonlyMap<string, RemovedRule>;
  /** Rules that were deleted earlier, and whose checks are replayed. */
  gone?: readonly RemovedRule[];
}

export interface TaskRun {
  /** By rule id. Empty with a failure. */
  outcomes: Map<string, Outcome>;
  failure: Failure | null;
}

/** Runs of one kind are expected to cost alike. */
export function spendingKind({ workspace }: Task): string {
  return workspace ? "a task in the repository" : "a task of one prompt";
}

/** Null, with nothing spent, when the spender lets no run start. */
export async function runTask(context: TaskContext, task: Task, variant: TaskVariant): Promise<TaskRun | null> {
  const { runner, history, files } = context;
  const { root, spender, signal, program, saveEvidence } = runner.options;
  const [{ model }, { prompt }, { changed, purpose, removed, rules, gone = [] }] = [spender, task, variant];
  const workspace = task.workspace ? await context.workspace() : null;
  const absent = removed.flatMap((id) => rules?.has(id) ? { id, ...rules.get(id)! } : []);
  const call = (calls: Calls): Promise<RunResult> => {
    if (workspace) {
      const settled: Settled = (actions) => isSettled(task.checks, actions, signal);
      return workspace.run(
        { prompt, model, ...TASK_LIMITS, files: changed, removed: [...absent, ...gone], settled },
        calls,
      );
    }
    const stage = files.stage(task, changed);
    const bare = { tools: [], plugins: [], sandboxNote: false, isolated: true };
    return calls.run({ prompt, model, ...PROMPT_LIMITS, stage, ...bare });
  };
  const started = Date.now();
  const result = await spender.spend(spendingKind(task), async (calls) => {
    const result = await call(calls);
    await runner.tellFromOutage(result, model, calls);
    return result;
  });
  if (!result) return null;

  const { answer, failure, costUsd, costIncomplete } = result;
  // A run that was paid for is judged and kept, even when an interruption comes now.
  const judged = (failure ? [] : await judgeChecks(task.checks, answer)).map((judgement, at) => {
    const check = task.checks[at]!;
    const key = outcomeKey(task, check, purpose === "control" && removed.includes(check.rule));
    const path = rules?.get(check.rule)?.path;
    if (workspace && path && !workspace.reached(path, result)) {
      return { outcome: "no occasion" as const, searchTokens: undefined, rule: check.rule, key };
    }
    return { ...judgement, rule: check.rule, key };
  });
  const outcomes = new Map(judged.map(({ rule, outcome }) => [rule, outcome]));
  const searches = judged.flatMap(({ key, searchTokens }) => searchTokens === undefined ? [] : [[key, searchTokens]]);
  const twins =
    workspace?.twinsOf(absent.map(({ text }) => text)).flatMap((path, at) => path ? [[absent[at]!.id, path]] : []) ??
      [];
  const record: TaskRecord = {
    purpose,
    mode: workspace?.mode ?? "prompt",
    files: files.textKey(task, changed),
    removed: [...removed],
    outcomes: Object.fromEntries(judged.map(({ key, outcome }) => [key, outcome])),
    ...searches.length > 0 && { searches: Object.fromEntries(searches) },
    ...twins.length > 0 && { twins: Object.fromEntries(twins) },
    tokens: answer.work?.tokens ?? null,
    seconds: Math.round((Date.now() - started) / 1000),
  };
  const line = {
    ts: utcStamp(new Date()),
    case: storedName(task),
    role: "task",
    uid: newUid(),
    target: files.holders(task).map(({ name }) => name),
    claude: program,
    model,
    client_model: context.clientModel,
    company: files.companyKey(task),
    task: record,
    cost_usd: Number(costUsd.toFixed(6)),
    ...costIncomplete && { cost_incomplete: true },
    ...failure?.outage && { stopped: "unmeasured" },
  };
  const index = history.taskLines.filter((other) => other.case === line.case).length;
  history.append([line]);
  runner.count(failure);
  if (!failure) runner.measured++;
  if (saveEvidence) {
    const head = { task: task.name, purpose, removed: removed.join(" "), model, error: failure?.reason };
    writeEvidence(root, line.case, `${purpose}-${index}`, [...Object.entries(head), ...outcomes], answer);
  }
  return { outcomes, failure };
}

/** Keeps up to `jobs` orders under way, until `next` gives none and all have ended. */
export async function keepRunning<Order>(
  { options: { jobs, signal } }: Runner,
  next: (underWay: Order[]) => Order | null,
  make: (order: Order) => Promise<void>,
): Promise<void> {
  const running = new Map<Promise<unknown>, Order>();
  const errors: unknown[] = [];
  while (true) {
    const order = running.size < jobs && errors.length === 0 ? next([...running.values()]) : null;
    if (order) {
      const work: Promise<unknown> = make(order).catch((error) => errors.push(error)).finally(() =>
        running.delete(work)
      );
      running.set(work, order);
    } else if (running.size > 0) await Promise.race(running.keys());
    else break;
  }
  if (errors.length > 0 && !signal.aborted) throw errors[0];
}
