// The runs of cases: how one is made and graded, and what is written down of it.
import { sumOf } from "@std/collections/sum-of";
import { rounded, twoPlaces } from "../base/numbers.ts";
import { realPath } from "../base/store/paths.ts";
import { utcStamp } from "../base/time.ts";
import { type Grade, gradeAnswer } from "../cases/grade.ts";
import type { Failure, RunResult } from "../host/client.ts";
import type { Calls } from "../host/spender.ts";
import { type Arm, type Means, type PerArm, perArm, storedCounts, type Tally, withDelta } from "./counts.ts";
import { pairKey } from "./keys.ts";
import { nowhere, type Place, SCRATCH_FOLDER, type Variant } from "./place.ts";
import { type Plan, planFields } from "./plan.ts";
import type { Evidence } from "./results_folder.ts";
import type { Attempt, Judged, Session } from "./session.ts";
import type { StoredConditions } from "./stored.ts";
import type { Subject } from "./subject.ts";
import { controlKey, ruleHashes, type Trial, whyNotInCopy } from "./trial.ts";
import { pathFrom } from "./workspace/source.ts";

const JUDGE_SECONDS = 180;

/** A run that is to be made. */
export interface Order {
  trial: Trial;
  arm: Arm;
  /** Its number within the arm, which names its evidence file. */
  index: number;
}

/** A finished run. With a failure it is unmeasured, and neither passed nor failed. */
export interface Run extends Order, Judged {
  grades: Grade[];
  score: number;
  /** Whether the score reached the pass line. */
  passed: boolean;
  /** Null when no judge was called. */
  judgeUsage: Record<string, unknown> | null;
}

/** The most judge calls that one run of these trials makes. */
export function judgesPerRun(trials: readonly Trial[]): number {
  return Math.max(0, ...trials.map((trial) => trial.case.graders.filter(({ test }) => test.type === "llm").length));
}

/** A sum of weights can fall a rounding error short of the line that it meets. */
export function meetsThreshold(score: number, threshold: number): boolean {
  return score >= threshold - 1e-9;
}

export function tallyOf(runs: readonly Run[]): Tally {
  return {
    passes: runs.filter((run) => run.passed).length,
    measured: runs.filter((run) => !run.failure).length,
    attempted: runs.length,
    stuck: runs.filter((run) => run.failure && !run.failure.outage).length,
  };
}

export function inArm(runs: readonly Run[], arm: Arm): Run[] {
  return runs.filter((run) => run.arm === arm);
}

/** The mean score of each arm's measured runs, or null when it has none. An arm that is not run scores 0. */
export function meanScores({ conditions }: Trial, runs: readonly Run[]): Means {
  return withDelta(perArm((arm) => {
    if (arm === "without" && conditions.ablate === "none") return 0;
    const measured = inArm(runs, arm).filter((run) => !run.failure);
    return measured.length === 0 ? null : sumOf(measured, (run) => run.score) / measured.length;
  }));
}

export function unmeasuredIn(runs: readonly Run[]): PerArm<number> {
  return perArm((arm) => inArm(runs, arm).filter((run) => run.failure).length);
}

export function costOf(runs: readonly Run[]): number {
  return rounded(sumOf(runs, (run) => run.costUsd), 6);
}

/** What a line of history and a summary both say of their trial. */
export function trialFields(trial: Trial): object {
  const { keys, conditions: { ablate }, files } = trial;
  return { key: pairKey(keys), ablate, files_sha256: files, rules_sha256: ruleHashes(trial) };
}

/** The line of history for one run of a trial, or for none. It holds all that is needed to read the run again. */
export function historyLine(trial: Trial, run?: Run): object {
  const runs = run ? [run] : [];
  return {
    case: trial.case.name,
    target: Object.keys(trial.files.with),
    target_sha256: trial.files.with,
    ...meanScores(trial, runs),
    runs: runs.length,
    unmeasured: unmeasuredIn(runs),
    model: trial.conditions.model,
    judge_model: trial.conditions.judgeModel,
    answered_by: Object.fromEntries(Object.keys(run?.modelUsage ?? {}).map((model) => [model, 1])),
    ...trialFields(trial),
    ...storedCounts(perArm((arm) => tallyOf(inArm(runs, arm)))),
    role: trial.role,
    keys: trial.keys,
    seeded_sha256: perArm((arm) => trial.stages[arm].hash),
  };
}

export function storedConditions({ case: testCase, conditions, files }: Trial): StoredConditions {
  const { ablate, model, judgeModel: judge_model, threshold, isolated, sandboxNote: sandbox_note } = conditions;
  const place = testCase.workspace && conditions.workspace && { workspace: conditions.workspace };
  return { targets: Object.keys(files.with), ablate, model, judge_model, threshold, isolated, sandbox_note, ...place };
}

/** What a line of this trial says of how its runs are read. With no plan they are a fixed count. */
export function readingFields(
  trial: Trial,
  { trials }: Subject,
  plan: Plan | null,
  clientModel: string | null,
): object {
  return {
    ...plan && planFields(plan),
    ...trials.length > 1 && { pooled_keys: trials.map(({ keys }) => keys) },
    control_keys: trials.map(controlKey),
    conditions: storedConditions(trial),
    company: trial.companyKey,
    client_model: clientModel,
  };
}

function evidenceOf(run: Run): Evidence {
  const { trial, arm, failure, judgeUsage } = run;
  const fields = {
    case: trial.case.name,
    arm: trial.role ?? arm,
    run: run.index,
    timestamp: utcStamp(),
    passed: run.passed,
    score: Number.isInteger(run.score) ? run.score.toFixed(1) : run.score,
    key: trial.keys[arm],
    error: failure?.reason,
    unmeasured: failure !== null,
    model: trial.conditions.model,
    model_usage: JSON.stringify(Object.keys(run.modelUsage)),
    judge_model: run.judgeModel,
    judge_model_usage: judgeUsage && JSON.stringify(Object.keys(judgeUsage)),
    seeded_sha256: trial.stages[arm].hash,
    cost_usd: rounded(run.costUsd, 6),
  };
  const grades = run.grades.map(({ name, passed, detail }) => [name, `${passed ? "PASS" : "FAIL"} ${detail}`] as const);
  return { name: `${fields.arm}-${run.index}`, fields: [...Object.entries(fields), ...grades] };
}

/** The keys of a case in the repository name a mode, so it runs in no copy of another. */
function placeOf({ options: { workspace: { opened } } }: Session, trial: Trial): Place {
  if (!trial.case.workspace) return SCRATCH_FOLDER;
  const unfit = whyNotInCopy(trial);
  if (unfit) return nowhere(unfit);
  if (opened && opened.mode === trial.conditions.workspace?.mode) return opened;
  return nowhere("it needs a copy of the repository: use trimwrit run");
}

function variantOf({ trial: { texts, stages }, arm }: Order): Variant {
  const left = new Set(texts[arm].flatMap(({ text }) => text?.split("\n") ?? []));
  const isRemoved = (line: string): boolean => !left.has(line) && !line.startsWith("#");
  const removed = texts.with.flatMap(({ path, text }) =>
    text?.split("\n").filter(isRemoved).map((line) => ({ path, text: line })) ?? []
  );
  return { removed, files: texts[arm], stage: () => stages[arm] };
}

/** In a copy of the repository, a file may never be loaded. */
function whyUnseen({ trial: { root, sources }, arm }: Order, { answer: { work } }: RunResult): Failure | null {
  if (arm !== "with" || !work?.loaded) return null;
  const missed = sources.find(({ path }) => !work.loaded!.includes(pathFrom(realPath(root.dir), realPath(path))));
  return missed ? { reason: `the rule did not reach the model: the client did not load ${missed.name}` } : null;
}

/** A run with no answer is never graded. */
async function grade(order: Order, result: RunResult, calls: Calls, signal: AbortSignal): Promise<Run> {
  const { case: testCase, conditions: { judgeModel, threshold } } = order.trial;
  const failure = result.failure ?? whyUnseen(order, result);
  const run: Run = { ...order, ...result, failure, grades: [], score: 0, passed: false, judgeUsage: null };
  if (failure) return run;

  const { grades, score, unmeasured } = await gradeAnswer(testCase, run.answer, async (prompt) => {
    const reply = await calls.ask({ prompt, model: judgeModel, timeoutSeconds: JUDGE_SECONDS });
    run.costUsd += reply.costUsd;
    run.judgeModel = judgeModel;
    run.judgeUsage = { ...run.judgeUsage, ...reply.modelUsage };
    if (!reply.failure) return reply.text;
    run.failure = { ...reply.failure, reason: `the judge did not answer: ${reply.failure.reason}` };
    return null;
  }, signal);
  if (unmeasured !== null) return { ...run, grades, failure: run.failure ?? { reason: unmeasured } };
  return { ...run, grades, score, passed: meetsThreshold(score, threshold) };
}

function attemptAt(session: Session, order: Order, more: (run: Run) => object): Attempt<Run> {
  const { trial } = order;
  const { name, prompt, maxTurns, timeoutSeconds, tools, plugins } = trial.case;
  const { model, isolated } = trial.conditions;
  const sandboxNote = trial.conditions.sandboxNote || trial.case.sandboxNote;
  return {
    name,
    kind: name,
    price: session.options.history.priceOf(name, model),
    request: { prompt, model, maxTurns, timeoutSeconds, tools, plugins, sandboxNote, isolated, ...variantOf(order) },
    place: placeOf(session, trial),
    judge: (result, calls) => grade(order, result, calls, session.options.signal),
    line: (run) => ({ ...historyLine(trial, run), ...more(run) }),
    evidence: evidenceOf,
  };
}

/** Makes the runs, and returns those that ended, in the order given. `more` adds to the line of each. */
export async function runCases(session: Session, orders: readonly Order[], more: (run: Run) => object): Promise<Run[]> {
  const runs = new Map<Order, Run>();
  await session.follow<Order, Run>({
    next: (underWay) => orders[runs.size + underWay.length],
    attempt: (order) => attemptAt(session, order, more),
    ended(run, order): void {
      runs.set(order, run);
      const { trial, arm, index, failure, score } = run;
      const result = failure ? `unmeasured: ${failure.reason}` : twoPlaces(score);
      session.options.onStep(`${trial.case.name} ${trial.role ?? arm} ${index}: ${result}`);
    },
  });
  return orders.flatMap((order) => runs.get(order) ?? []);
}
