// Which arm to run next, or whether to stop, for every count of passes and failures: backward induction from the cap.
// The prior and the stakes here only steer the spending. What a verdict needs is in plan.ts, under a uniform prior.
import { type Arm, indexOfRate, type PerArm, type Rate } from "./counts.ts";
import { FIRST_LOOK, lineCrossed, type Verdict, VERDICTS } from "./plan.ts";

/** The true pass rates considered. Models mostly always or never do a thing, and many rules change nothing. */
const RATES = [0.005, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.995];
const EXTREME_WEIGHT = 7;
const NO_EFFECT_WEIGHT = 5;

/** In runs: what a right verdict is worth, and what a wrong one costs. */
const RIGHT = 150;
const WRONG = 1000;
const WRONG_DELETION = 4000;

export interface Advice {
  /** Null to stop. */
  arm: Arm | null;
  /** The runs still expected, and the chance that they end in a verdict. */
  runs: number;
  chance: number;
}

function stake(verdict: Verdict, gain: number, margin: number): number {
  if (verdict === "undecided") return 0;
  if (verdict === "keep") return gain > 0 ? RIGHT : -WRONG;
  if (verdict === "harmful") return gain < 0 ? RIGHT : -WRONG;
  // 0.995 stands for always, so its gain over 0.8 counts as a whole 0.2.
  if (gain < margin - 0.01) return RIGHT;
  return verdict === "inert" ? -WRONG_DELETION : -WRONG;
}

function prior(first: number, second: number): number {
  const weight = (index: number): number => index === 0 || index === RATES.length - 1 ? EXTREME_WEIGHT : 1;
  return weight(first) * weight(second) * (first === second ? NO_EFFECT_WEIGHT : 1);
}

function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index]! * b[index]!;
  return sum;
}

/** Solves the problem for up to `cap` runs per arm, and returns the advice for any counts within that. */
export function solvePolicy(cap: number, margin: number): (rates: PerArm<Rate>) => Advice {
  const upTo = (last: number): number[] => [...Array(last + 1).keys()];
  const counts = upTo(cap).flatMap((measured) => upTo(measured).map((passes): Rate => ({ passes, measured })));
  const size = counts.length;
  const likelihoods = counts.map(({ passes, measured }) =>
    RATES.map((p) => p ** passes * (1 - p) ** (measured - passes))
  );
  // Every quantity is weighted by the chance of the path that led to it, so a run's two outcomes simply add up.
  const overWithArm = (value: (gain: number) => number): number[][] => {
    const columns = RATES.map((without, j) => RATES.map((rate, i) => prior(i, j) * value(rate - without)));
    return likelihoods.map((likelihood) => columns.map((column) => dot(column, likelihood)));
  };
  const paths = overWithArm(() => 1);
  const stakes = VERDICTS.map((verdict) => overWithArm((gain) => stake(verdict, gain, margin)));

  const table = (): Float64Array => new Float64Array(size * size);
  const [worth, runs, decided] = [table(), table(), table()];
  /** How far on the state after a failure is: a multiple of `size` for the with arm, and 0 to stop. */
  const steps = new Uint32Array(size * size);
  const after = (values: Float64Array, state: number, step: number): number =>
    values[state + step]! + values[state + step + (step >= size ? size : 1)]!;

  for (let state = size * size - 1; state >= 0; state--) {
    const [first, second] = [Math.floor(state / size), state % size];
    const rates = { with: counts[first]!, without: counts[second]! };
    const verdict = lineCrossed(rates, margin);
    const path = dot(paths[first]!, likelihoods[second]!);
    worth[state] = dot(stakes[VERDICTS.indexOf(verdict)]![first]!, likelihoods[second]!);
    decided[state] = verdict === "undecided" ? 0 : path;
    if (verdict === "keep" || verdict === "harmful") continue;
    for (const [{ measured }, stride] of [[rates.without, 1], [rates.with, size]] as const) {
      if (measured === cap) continue;
      const step = (measured + 1) * stride;
      const value = after(worth, state, step) - path;
      if (value <= worth[state]! && measured >= FIRST_LOOK) continue;
      [steps[state], worth[state]] = [step, value];
      runs[state] = path + after(runs, state, step);
      decided[state] = after(decided, state, step);
    }
  }

  return (rates) => {
    const [first, second] = [indexOfRate(rates.with), indexOfRate(rates.without)];
    const state = first * size + second;
    const path = dot(paths[first]!, likelihoods[second]!);
    return {
      arm: steps[state] === 0 ? null : steps[state]! >= size ? "with" : "without",
      runs: runs[state]! / path,
      chance: decided[state]! / path,
    };
  };
}
