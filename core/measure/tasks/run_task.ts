// The runs and drafts of tasks in a session, whichever strategy chooses them.
import { Refusal } from "../../base/errors.ts";
import { utcStamp } from "../../base/time.ts";
import type { TaskRule } from "../../cases/draft/group.ts";
import { outlineOf } from "../../cases/draft/outline.ts";
import { type DraftedTasks, draftTasks } from "../../cases/draft/tasks.ts";
import { isSettled, judgeChecks } from "../../cases/task/judge.ts";
import { taskProblems } from "../../cases/task/proof.ts";
import type { Outcome, Task } from "../../cases/task/task.ts";
import type { RunResult, Settled, Target } from "../../host/client.ts";
import type { Calls } from "../../host/spender.ts";
import type { Unit } from "../../rules/units/units.ts";
import { type RemovedRule, SCRATCH_FOLDER, type Variant } from "../place.ts";
import type { Evidence } from "../results_folder.ts";
import type { Attempt, Session, Strategy } from "../session.ts";
import type { TaskRecord } from "../stored.ts";
import type { Workspace } from "../workspace/open.ts";
import { outcomeKey, storedName, type TaskFiles } from "./task_files.ts";

const IN_REPOSITORY = { kind: "a task in the repository", maxTurns: 30, timeoutSeconds: 300 };
const ONE_PROMPT = { kind: "a task of one prompt", maxTurns: 1, timeoutSeconds: 120 };

/** So many runs with no answer, and none with one, end a call. */
const MOST_UNANSWERED = 4;

export const NO_BUDGET = "the budget has ended";

/** A task on given texts of the rule files. */
export interface TaskOrder {
  task: Task;
  files: TaskFiles;
  /** The rule files that differ from the checkout's, with their text in this run. */
  changed: readonly Target[];
  /** Only `with`, `without`, `control` and `confirm` count toward a deletion. */
  purpose: string;
  /** The ids of the rules that it lacks or, in a control, has inverted. */
  removed: readonly string[];
  /** Today's rules, by id. Given these, a run in the repository speaks only for those whose file it loaded. */
  units?: ReadonlyMap<string, Unit>;
  /** Rules that were deleted earlier, and whose checks are replayed. */
  gone?: readonly RemovedRule[];
}

export interface TaskRun extends RunResult {
  /** One for each check. None with a failure. */
  checks: { rule: string; key: string; outcome: Outcome; searchTokens?: number }[];
}

/** Free. Refuses a task that must not be run. */
export async function requireSoundTasks(tasks: readonly Task[], signal: AbortSignal): Promise<void> {
  const [problem] = await taskProblems(tasks, signal);
  if (!problem) return;
  throw new Refusal(`the task ${problem.case}: ${problem.grader}: ${problem.reason}. Mend it, or delete its folder.`);
}

/** It takes no signal: a run that was paid for is judged and kept, even when an interruption comes now. */
async function judge(order: TaskOrder, copy: Workspace | null, result: RunResult): Promise<TaskRun> {
  const { task, purpose, removed, units } = order;
  const checks = (result.failure ? [] : await judgeChecks(task.checks, result.answer)).map((judgement, at) => {
    const check = task.checks[at]!;
    const key = outcomeKey(task, check, purpose === "control" && removed.includes(check.rule));
    const path = units?.get(check.rule)?.file.path;
    const isUnseen = copy && path && !copy.reached(path, result);
    return { ...isUnseen ? { outcome: "no occasion" as const } : judgement, rule: check.rule, key };
  });
  return { ...result, checks };
}

function attemptAt({ session, clientModel }: TaskRunner, order: TaskOrder): Attempt<TaskRun> {
  const { history, spender: { model }, workspace, signal } = session.options;
  const { task, files, changed, purpose, removed, units, gone = [] } = order;
  const copy = task.workspace && workspace.opened;
  const { kind, ...limits } = copy ? IN_REPOSITORY : ONE_PROMPT;
  const settled: Settled = (actions) => isSettled(task.checks, actions, signal);
  const absent = removed.flatMap((id) => units?.get(id) ?? []);
  const variant: Variant = {
    removed: [...absent.map(({ file, text }) => ({ path: file.path, text })), ...gone],
    files: changed,
    stage: () => files.stage(task, changed),
  };
  const [name, started] = [storedName(task), Date.now()];

  function recordOf({ checks, answer }: TaskRun): TaskRecord {
    const searches = checks.flatMap(({ key, searchTokens }) => searchTokens === undefined ? [] : [[key, searchTokens]]);
    const twins = (copy?.twinsOf(absent.map(({ text }) => text)) ?? [])
      .flatMap((path, at) => path ? [[absent[at]!.id, path]] : []);
    return {
      purpose,
      mode: copy?.mode ?? "prompt",
      files: files.textKey(task, changed),
      removed: [...removed],
      outcomes: Object.fromEntries(checks.map(({ key, outcome }) => [key, outcome])),
      ...searches.length > 0 && { searches: Object.fromEntries(searches) },
      ...twins.length > 0 && { twins: Object.fromEntries(twins) },
      tokens: answer.work?.tokens ?? null,
      seconds: Math.round((Date.now() - started) / 1000),
    };
  }

  return {
    name,
    kind,
    request: { prompt: task.prompt, model, ...limits, ...variant, ...copy && { settled } },
    place: copy ?? SCRATCH_FOLDER,
    judge: (result) => judge(order, copy, result),
    line: (run) => ({
      ts: utcStamp(),
      case: name,
      role: "task",
      target: files.holders(task).map(({ name }) => name),
      model,
      client_model: clientModel,
      company: files.companyKey(task),
      task: recordOf(run),
    }),
    evidence({ failure, checks }): Evidence {
      const index = history.taskLines.filter((other) => other.case === name).length;
      const head = { task: task.name, purpose, removed: removed.join(" "), model, error: failure?.reason };
      const outcomes = checks.map(({ rule, outcome }) => [rule, outcome] as const);
      return { name: `${purpose}-${index}`, fields: [...Object.entries(head), ...outcomes] };
    },
  };
}

export class TaskRunner {
  #unanswered = 0;
  #outline?: string;

  /** `clientModel` is what the user's own client uses today, for runs that a verdict rests on. */
  constructor(readonly session: Session, readonly clientModel?: string | null) {}

  get nothingMeasured(): boolean {
    return this.session.measured === 0 && this.#unanswered >= MOST_UNANSWERED;
  }

  /** Makes the runs that `next` asks for, for as long as any may give an answer. */
  follow<Order extends TaskOrder>({ next, ended }: Omit<Strategy<Order, TaskRun>, "attempt">): Promise<void> {
    return this.session.follow<Order, TaskRun>({
      next: (underWay) => this.nothingMeasured ? null : next(underWay),
      attempt: (order) => attemptAt(this, order),
      ended: (run, order) => {
        if (run.failure) this.#unanswered++;
        ended(run, order);
      },
    });
  }

  /** The draft and its repair count as a run each. Writes nothing. Null when the spending has ended. */
  async draft(rules: readonly TaskRule[]): Promise<DraftedTasks | null> {
    const { session } = this;
    const { history: { root }, spender, signal } = session.options;
    const outline = this.#outline ??= await outlineOf(root.dir);
    return spender.spend("a draft", (calls) => {
      const ask: Calls["ask"] = async (request) => {
        if (session.left === 0) return { text: "", failure: { reason: NO_BUDGET }, costUsd: 0, modelUsage: {} };
        const reply = await calls.ask(request);
        session.count(reply.failure);
        return reply;
      };
      return draftTasks({ root, rules, outline }, { ask }, spender.model, signal);
    });
  }
}
