// How many passes without a rule make it inert, and the chance that this is wrong.
//
// A rule that gains the margin passes at most `1 - margin` of the runs without it, whatever it does when present. So
// the bound rests on those runs alone, and is the exact chance that such a rule ever reaches the bar. It holds in any
// order of runs, and however the checks of one run depend on each other.

/** The chance of a wrong verdict that is allowed to a rule with no failure, and to one with one. */
const ALLOWED = [0.036, 0.012];
/** The same for a second try, which no failure survives. */
const ALLOWED_AGAIN = 0.005;

export interface Step {
  passes: number;
  /** The chance that a rule which gains the margin reaches this step or an earlier one. */
  bound: number;
}

export interface Bar {
  /** By the number of failures. A rule with more stays. */
  steps: Step[];
  again: Step;
}

const bars = new Map<number, Bar>();

export function barFor(margin: number): Bar {
  if (!(margin > 0 && margin <= 1)) throw new RangeError(`the margin is ${margin}, and must be above 0 and at most 1`);
  const known = bars.get(margin);
  if (known) return known;
  const rate = 1 - margin;
  let bound = 0;
  /** Entry i is the chance of taking the latest failure after exactly i passes, short of every step. */
  let arrivals = [1];
  const steps = ALLOWED.map((allowed): Step => {
    const onward: number[] = [];
    let chance = arrivals[0]!;
    while (onward.length < arrivals.length || chance > allowed) {
      onward.push(chance * margin);
      chance = chance * rate + (arrivals[onward.length] ?? 0);
    }
    arrivals = onward;
    bound += chance;
    return { passes: onward.length, bound };
  });
  const passes = Math.max(2, Math.ceil(Math.log(ALLOWED_AGAIN) / Math.log(rate)));
  // Failures may come before the first pass of a second try, so that pass is not counted on.
  const bar = { steps, again: { passes, bound: bound + rate ** (passes - 1) } };
  bars.set(margin, bar);
  return bar;
}
