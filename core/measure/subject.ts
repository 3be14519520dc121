import { addTallies, NO_RUNS, type PerArm, perArm, type Tally } from "./counts.ts";
import type { History } from "./history.ts";
import type { Trial } from "./trial.ts";

/** What gets one verdict: a case, or several prompts for the same rule whose runs count together. */
export interface Subject {
  name: string;
  trials: Trial[];
}

/** The cases of an adopted unit are pooled, as are those drafted together. They must take out the same rules. */
function poolOf({ cited, case: testCase }: Trial): string | null {
  const group = cited.find(({ rule }) => rule.origin === "adopted")?.rule.id ?? testCase.drafted?.group;
  return group === undefined ? null : JSON.stringify([group, cited.map(({ rule }) => rule.uid).sort()]);
}

export function subjectsOf(trials: readonly Trial[]): Subject[] {
  return [...Map.groupBy(trials, (trial) => poolOf(trial) ?? trial).values()].map((pool) => ({
    name: pool.length === 1 ? pool[0]!.case.name : `${pool[0]!.case.name} (+${pool.length - 1})`,
    trials: pool,
  }));
}

/** Job `index` of `count`, from 1. */
export type Shard = [index: number, count: number];

/** Every job has the same items, so dealing them out in turn gives each to one job. */
export function shardOf<T>(items: readonly T[], [index, count]: Shard = [1, 1]): T[] {
  return items.filter((_, position) => position % count === index - 1);
}

/** All the runs of these trials, earlier invocations' too. */
export function talliesOf(history: History, trials: readonly Pick<Trial, "keys">[]): PerArm<Tally> {
  return perArm((arm) => trials.map((trial) => history.tally(trial.keys[arm])).reduce(addTallies, NO_RUNS));
}
