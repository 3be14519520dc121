// How many passes without a rule make it inert.
//
// A rule that gains the margin passes at most `1 - margin` of the runs without it, whatever it does when present. So
// the chance of a wrong verdict rests on those runs alone, and is the exact chance that such a rule ever reaches the
// bar. It holds in any order of runs, and however the checks of one run depend on each other.
import { DEFAULT_LIMITS } from "../plan.ts";

/** The chance of a wrong verdict that is allowed to a rule with no failure, and to one with one. */
const ALLOWED = [0.036, 0.012];
/** The same for a second try, which no failure survives. */
const ALLOWED_AGAIN = 0.005;

function passesByFailures(margin: number): number[] {
  /** Entry i is the chance of taking the latest failure after exactly i passes, short of the bar. */
  let arrivals = [1];
  return ALLOWED.map((allowed) => {
    const onward: number[] = [];
    let chance = arrivals[0]!;
    while (onward.length < arrivals.length || chance > allowed) {
      onward.push(chance * margin);
      chance = chance * (1 - margin) + (arrivals[onward.length] ?? 0);
    }
    arrivals = onward;
    return onward.length;
  });
}

/** By the number of failures. A rule with more stays. */
export const PASSES_NEEDED = passesByFailures(DEFAULT_LIMITS.margin);
export const PASSES_NEEDED_AGAIN = Math.ceil(Math.log(ALLOWED_AGAIN) / Math.log(1 - DEFAULT_LIMITS.margin));
