// What the counts say about the two true pass rates. Each rate has a uniform prior on the midpoints of 400 cells.
import { indexOfRate, type PerArm, type Rate } from "./counts.ts";

const CELLS = 400;

/** Entry i is the chance that the rate lies in a cell below i. */
type Cumulative = Float64Array;

const known = new Map<number, Cumulative>();

function cumulative({ passes, measured }: Rate): Cumulative {
  const key = indexOfRate({ passes, measured });
  const cached = known.get(key);
  if (cached) return cached;
  // Logarithms keep thousands of runs from underflowing.
  const logs = Array.from({ length: CELLS }, (_, cell) => {
    const rate = (cell + 0.5) / CELLS;
    return passes * Math.log(rate) + (measured - passes) * Math.log1p(-rate);
  });
  const peak = Math.max(...logs);
  const sums = new Float64Array(CELLS + 1);
  logs.forEach((log, cell) => sums[cell + 1] = sums[cell]! + Math.exp(log - peak));
  const result = sums.map((sum) => sum / sums[CELLS]!);
  known.set(key, result);
  return result;
}

/** The chance that the rate with the rule is at least `gap` cells above the rate without it. */
function aheadBy(rates: PerArm<Rate>, gap: number): number {
  const [ahead, behind] = [cumulative(rates.with), cumulative(rates.without)];
  let chance = 0;
  for (let cell = Math.max(0, gap); cell < CELLS; cell++) {
    chance += (ahead[cell + 1]! - ahead[cell]!) * behind[Math.min(CELLS, cell - gap + 1)]!;
  }
  return chance;
}

/** The chance that the case passes more often with the rule. A tie counts half. */
export function pHelps(rates: PerArm<Rate>): number {
  const [ahead, behind] = [cumulative(rates.with), cumulative(rates.without)];
  let chance = 0;
  for (let cell = 0; cell < CELLS; cell++) {
    chance += (ahead[cell + 1]! - ahead[cell]!) * (behind[cell]! + behind[cell + 1]!);
  }
  return chance / 2;
}

/** The chance that the rule raises the pass rate by `margin` or more. */
export function pHelpsBy(rates: PerArm<Rate>, margin: number): number {
  return aheadBy(rates, Math.round(CELLS * margin));
}

/** The highest failure rate that an arm's runs cannot rule out: a higher one has a chance of at most 0.025. */
export function failureBound(rate: Rate): number {
  return 1 - cumulative(rate).findLastIndex((chance) => chance <= 0.025) / CELLS;
}

/** The chance that the two rates are less than `margin` apart. */
export function pEquivalent(rates: PerArm<Rate>, margin: number): number {
  const gap = Math.round(CELLS * margin);
  return Math.max(0, aheadBy(rates, 1 - gap) - aheadBy(rates, gap));
}

/** Both chances, in the stored shape. */
export function chancesOf(rates: PerArm<Rate>, margin: number): Record<"p_helps" | "p_equivalent", number> {
  return { p_helps: pHelps(rates), p_equivalent: pEquivalent(rates, margin) };
}
