import type { Arm, PerArm, Rate } from "./counts.ts";
import { pHelps } from "./posterior.ts";

export const VERDICTS = ["keep", "harmful", "inert", "inert-fail", "undecided"] as const;
export type Verdict = typeof VERDICTS[number];

/** The least pass rate without the rule at which the model can be said to behave by itself. */
export const RELIABLE = 0.8;

/** `keep` or `harmful` when the counts show an effect. The lines are strict because they are looked at many times. */
export function effectVerdict(rates: PerArm<Rate>): "keep" | "harmful" | null {
  const helps = pHelps(rates);
  return helps >= 0.99 ? "keep" : helps <= 0.01 ? "harmful" : null;
}

/** A way to spend runs on a case, and to read its counts. */
export interface Plan {
  name: "fixed";
  margin: number;
  /** The most measured runs in one arm. */
  maxRuns: number;
  verdict(rates: PerArm<Rate>): Verdict;
  /** The arms of the next runs of an undecided case. None when it is at the cap. */
  next(rates: PerArm<Rate>): Arm[];
}
