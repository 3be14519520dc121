import type { Arm, PerArm, Rate } from "./counts.ts";
import { pHelps } from "./posterior.ts";

export const VERDICTS = ["keep", "harmful", "inert", "inert-fail", "undecided"] as const;
export type Verdict = typeof VERDICTS[number];

export const PLAN_NAMES = ["adaptive", "fixed"] as const;

/** The least pass rate without the rule at which the model can be said to behave by itself. */
export const RELIABLE = 0.8;

export function isReliable({ passes, measured }: Rate): boolean {
  return passes / measured >= RELIABLE;
}

/** `keep` or `harmful` when the counts show an effect. The lines are strict because they are looked at many times. */
export function effectVerdict(rates: PerArm<Rate>): "keep" | "harmful" | null {
  const helps = pHelps(rates);
  return helps >= 0.99 ? "keep" : helps <= 0.01 ? "harmful" : null;
}

export interface Limits {
  /** The gap in pass rate that matters. */
  margin: number;
  /** The most measured runs in one arm. */
  maxRuns: number;
}

export const DEFAULT_LIMITS: Limits = { margin: 0.2, maxRuns: 30 };

/** A way to spend runs on a case, and to read its counts. */
export interface Plan extends Limits {
  name: typeof PLAN_NAMES[number];
  verdict(rates: PerArm<Rate>): Verdict;
  /** The arms of the next runs of an undecided case. None when more would be of no use, or over the cap. */
  next(rates: PerArm<Rate>): Arm[];
  /** How many more runs an undecided case is expected to take, and its chance of a verdict, if the plan can tell. */
  outlook?(rates: PerArm<Rate>): { runs: number; chance: number };
}
