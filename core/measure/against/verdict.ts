// Whether a behaviour was lost, from the outcomes of one rule's check, and which run would tell more.
import type { Outcome } from "../../cases/task/task.ts";

export type Side = "before" | "now";
/** What one task showed on each side, oldest first. A run that gave no answer gave no occasion. */
export type Outcomes = Record<Side, readonly Outcome[]>;

export interface Count {
  followed: number;
  /** The runs that gave an occasion. */
  of: number;
}

export interface Sides extends Record<Side, Count> {
  /** `open` has a `next`. The last two are holes that more runs will not fill. */
  verdict: "intact" | "no worse" | "lost" | "open" | "undecided" | "no occasion";
  next?: { task: number; side: Side };
}

/** A rule is intact once its passes, less twice its failures, reach this. */
export const LEAD = 3;
/** The fewest pairs of runs that can show a loss, and the most that are paid for. */
export const PAIRS = { least: 4, most: 10 } as const;
/** Just above the 1/70 of four passes against four failures. */
const LEVEL = 0.015;

function choose(n: number, k: number): number {
  return k < 0 || k > n ? 0 : Array.from({ length: k }, (_, at) => (n - at) / (at + 1)).reduce((a, b) => a * b, 1);
}

/** Fisher's exact test, one-sided: the chance of so uneven a split when both sides are alike. */
function chance(pairs: number, before: number, now: number): number {
  let ways = 0;
  for (let k = before; k <= pairs; k++) ways += choose(pairs, k) * choose(pairs, before + now - k);
  return ways / choose(2 * pairs, before + now);
}

function occasions(outcomes: readonly Outcome[]): Outcome[] {
  return outcomes.filter((outcome) => outcome !== "no occasion");
}

function countOf(outcomes: readonly Outcome[]): Count {
  return { followed: outcomes.filter((outcome) => outcome === "followed").length, of: outcomes.length };
}

export function readOutcomes(tasks: readonly Outcomes[]): Sides {
  const seen = tasks.map(({ before, now }, task) => {
    const isOfUse = [before, now].every((all) => all.length < 2 + 3 * occasions(all).length);
    return { task, before: occasions(before), now: occasions(now), runs: now.length, isOfUse };
  });
  const [before, now] = [countOf(seen.flatMap(({ before }) => before)), countOf(seen.flatMap(({ now }) => now))];
  // Sides are compared task by task on as many runs each, so that a hard task cannot pass for a loss.
  const paired = (side: Side): Count =>
    countOf(seen.flatMap((one) => one[side].slice(0, Math.min(one.before.length, one.now.length))));
  const [first, second] = [paired("before"), paired("now")];
  const broken = now.of - now.followed;
  if (chance(first.of, first.followed, second.followed) <= LEVEL) {
    return { verdict: "lost", before: first, now: second };
  }
  if (now.followed - 2 * broken >= LEAD) return { verdict: "intact", before, now };
  if (first.of >= PAIRS.least && first.followed <= second.followed) return { verdict: "no worse", before, now };
  if (first.of >= PAIRS.most) return { verdict: "undecided", before, now };

  const useful = seen.filter(({ isOfUse }) => isOfUse).sort((a, b) => a.runs - b.runs);
  // One failure may be noise, and is not worth a run on the old files.
  const behind = broken > 1 ? useful.find(({ before, now }) => before.length < now.length) : undefined;
  const task = (behind ?? useful[0])?.task;
  if (task === undefined) return { verdict: "no occasion", before, now };
  return { verdict: "open", before, now, next: { task, side: behind ? "before" : "now" } };
}
