import { type Arm, ARMS, type PerArm, type Rate } from "./counts.ts";
import { pHelps, pHelpsBy } from "./posterior.ts";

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

/** A plan in the stored shape. */
export function planFields({ name, margin, maxRuns }: Plan): object {
  return { plan: name, margin, max_runs: maxRuns };
}

/** The least measured runs in each arm for any verdict. */
export const FIRST_LOOK = 3;
/** The least measured runs in the arm that a verdict of no effect rests on. */
const LONG_LOOK = 12;
const PASSING_WITH = 0.75;
const DOUBT = 0.025;

/**
 * The verdict that the counts allow under the adaptive plan. Deleting asks only that the rule be unlikely to help by
 * the margin: whether it does a little harm makes no difference to that, and showing it is what doubles the runs.
 */
export function lineCrossed(rates: PerArm<Rate>, margin: number): Verdict {
  if (ARMS.some((arm) => rates[arm].measured < FIRST_LOOK)) return "undecided";
  const effect = effectVerdict(rates);
  if (effect) return effect;
  const { passes, measured } = rates.with;
  const unneeded = rates.without.measured >= LONG_LOOK && isReliable(rates.without) &&
    passes / measured >= PASSING_WITH;
  const failing = measured >= LONG_LOOK && (measured - passes) / measured >= RELIABLE;
  if (!(unneeded || failing) || pHelpsBy(rates, margin) > DOUBT) return "undecided";
  return unneeded ? "inert" : "inert-fail";
}
