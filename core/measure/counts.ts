import { sumOf } from "@std/collections/sum-of";
export const ARMS = ["with", "without"] as const;
export type Arm = typeof ARMS[number];
export type PerArm<T> = Record<Arm, T>;

export function perArm<T>(value: (arm: Arm) => T): PerArm<T> {
  return { with: value("with"), without: value("without") };
}

/** The measured runs of one arm, and how many of them passed. */
export interface Rate {
  passes: number;
  measured: number;
}

export interface Tally extends Rate {
  /** Every run that was started. */
  attempted: number;
  /** The unmeasured runs that were the case's own doing: an outage's are not. */
  stuck: number;
}

export const NO_RUNS: Tally = { passes: 0, measured: 0, attempted: 0, stuck: 0 };

export function addTallies(a: Tally, b: Tally): Tally {
  return {
    passes: a.passes + b.passes,
    measured: a.measured + b.measured,
    attempted: a.attempted + b.attempted,
    stuck: a.stuck + b.stuck,
  };
}

/** The runs of both arms that gave no answer, whoever was to blame. */
export function unanswered(tallies: PerArm<Tally>): number {
  return sumOf(ARMS, (arm) => tallies[arm].attempted - tallies[arm].measured);
}

export function failuresIn({ passes, measured }: Rate): number {
  return measured - passes;
}

/** An arm's counts in order of runs, then passes. One more failure is `measured + 1` places on, and a pass one more. */
export function indexOfRate({ passes, measured }: Rate): number {
  return measured * (measured + 1) / 2 + passes;
}

/** Null when nothing was measured: a hole is never a zero. */
export function passRate({ passes, measured }: Rate): number | null {
  return measured === 0 ? null : passes / measured;
}

/** The two arms' values beside their difference, as summaries and history hold them. */
export interface Means extends PerArm<number | null> {
  delta: number | null;
}

export function withDelta(means: PerArm<number | null>): Means {
  return { ...means, delta: means.with === null || means.without === null ? null : means.with - means.without };
}

export function passRates(rates: PerArm<Rate>): Means {
  return withDelta(perArm((arm) => passRate(rates[arm])));
}

/** Tallies in the stored shape: each count with its two arms. */
export function storedCounts(tallies: PerArm<Tally>): Record<"passes" | "measured" | "attempted", PerArm<number>> {
  return { ...countsOf(tallies), attempted: perArm((arm) => tallies[arm].attempted) };
}

/** Rates in the stored shape. */
export function countsOf(rates: PerArm<Rate>): Record<"passes" | "measured", PerArm<number>> {
  return { passes: perArm((arm) => rates[arm].passes), measured: perArm((arm) => rates[arm].measured) };
}

/** The way back from the stored shape. */
export function ratesOf(stored: Record<"passes" | "measured", PerArm<number>>): PerArm<Rate> {
  return perArm((arm) => ({ passes: stored.passes[arm], measured: stored.measured[arm] }));
}
