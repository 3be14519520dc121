import { type Grade, gradeAnswer } from "../cases/grade.ts";
import type { Answer, Failure } from "../host/client.ts";
import type { Calls } from "../host/spender.ts";
import type { Arm, Tally } from "./counts.ts";
import type { Trial } from "./trial.ts";

export const JUDGE_SECONDS = 180;

/** A run that is to be made. */
export interface Order {
  trial: Trial;
  arm: Arm;
  /** Its number within the arm, which names its evidence file. */
  index: number;
}

/** A finished run. With a failure it is unmeasured, and neither passed nor failed. */
export interface Run extends Order {
  at: Date;
  answer: Answer;
  failure: Failure | null;
  grades: Grade[];
  score: number;
  /** Whether the score reached the pass line. */
  passed: boolean;
  costUsd: number;
  /** Set when it was cut short, and its cost is an estimate. */
  costIncomplete?: true;
  modelUsage: Record<string, unknown>;
  /** Null when no judge was called. */
  judgeUsage: Record<string, unknown> | null;
}

/** Replays the case in one arm and grades the answer. A run with no answer is never graded. */
export async function makeRun(order: Order, calls: Calls, signal: AbortSignal): Promise<Run> {
  const { case: testCase, conditions, place } = order.trial;
  const result = await place.run(order.trial, order.arm, calls);
  const run: Run = { ...order, ...result, at: new Date(), grades: [], score: 0, passed: false, judgeUsage: null };
  if (run.failure) return run;

  const { grades, score, unmeasured } = await gradeAnswer(testCase, run.answer, async (prompt) => {
    const reply = await calls.ask({ prompt, model: conditions.judgeModel, timeoutSeconds: JUDGE_SECONDS });
    run.costUsd += reply.costUsd;
    run.judgeUsage = { ...run.judgeUsage, ...reply.modelUsage };
    if (!reply.failure) return reply.text;
    run.failure = { ...reply.failure, reason: `the judge did not answer: ${reply.failure.reason}` };
    return null;
  }, signal);
  if (unmeasured !== null) return { ...run, grades, failure: run.failure ?? { reason: unmeasured } };
  return { ...run, grades, score, passed: reaches(score, conditions.threshold) };
}

/** The most judge calls that one run of these trials makes. */
export function judgesPerRun(trials: readonly Trial[]): number {
  return Math.max(0, ...trials.map((trial) => trial.case.graders.filter(({ test }) => test.type === "llm").length));
}

/** A sum of weights can fall a rounding error short of the line that it meets. */
export function reaches(score: number, threshold: number): boolean {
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

/** The mean score of the measured runs, or null when there is none. */
export function meanScore(runs: readonly Run[]): number | null {
  const measured = runs.filter((run) => !run.failure);
  return measured.length === 0 ? null : measured.reduce((sum, run) => sum + run.score, 0) / measured.length;
}

export function inArm(runs: readonly Run[], arm: Arm): Run[] {
  return runs.filter((run) => run.arm === arm);
}

export function costOf(runs: readonly Run[]): number {
  return Number(runs.reduce((sum, run) => sum + run.costUsd, 0).toFixed(6));
}
