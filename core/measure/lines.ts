import { ARMS, type PerArm, type Rate } from "./counts.ts";
import { effectVerdict, isReliable, RELIABLE, type Verdict } from "./plan.ts";
import { pHelpsBy } from "./posterior.ts";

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
