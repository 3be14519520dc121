// Calls, errors and cost of measuring a file of 60 rules, as means of seeded simulations through the real scheduler.
import { report } from "../task.ts";
import { reportTable } from "./timing.ts";
import { type Figures, type Scenario, simulate } from "./trim_world.ts";

/** The scheduler was tuned on seeds below 1,000. */
const FIRST_SEED = 10_001;
const SEEDS = 200;
/** One rule a run takes far longer to simulate. */
const SEEDS_FOR_COMPARISON = 20;

export const SHARED_RUNS: Scenario = { rulesInATask: 8, occasion: 0.85, pairs: 0, grouped: false };

const OTHERS: [key: string, title: string, change: Partial<Scenario>][] = [
  ["grouped", "The same 8 rules in each of their tasks", { grouped: true }],
  ["pairs", "4 pairs that cover for each other", { pairs: 4 }],
  ["groupedPairs", "4 such pairs, each in the same tasks", { pairs: 4, grouped: true }],
  ["halfOccasions", "An occasion in 50% of runs", { occasion: 0.5 }],
  ["budget", "A budget of 150 calls", { budget: 150 }],
  ["oneRuleARun", "One rule a run", { rulesInATask: 1 }],
];

export function means(scenario: Scenario, firstSeed: number, seeds: number): Figures & { seeds: number } {
  const all = Array.from({ length: seeds }, (_, turn) => simulate(scenario, firstSeed + turn));
  const result = { ...all[0]!, seeds };
  for (const key of Object.keys(all[0]!) as (keyof Figures)[]) {
    result[key] = Number((all.reduce((sum, figures) => sum + figures[key], 0) / seeds).toFixed(4));
  }
  return result;
}

export function benchTrim(json: boolean): void {
  const main = means(SHARED_RUNS, FIRST_SEED, SEEDS);
  const others = OTHERS.map(([key, title, change]) => {
    const seeds = change.rulesInATask === 1 ? SEEDS_FOR_COMPARISON : SEEDS;
    return { key, title, figures: means({ ...SHARED_RUNS, ...change }, FIRST_SEED, seeds) };
  });
  if (json) return report(JSON.stringify({ ...main, ...Object.fromEntries(others.map((o) => [o.key, o.figures])) }));
  reportTable(
    ["File", "Calls", "Needed rules deleted", "Useless rules found", "Tokens", "Dollars"],
    [{ title: "8 rules a task", figures: main }, ...others].map(({ title, figures }) => [
      title,
      figures.calls.toFixed(0),
      figures.wrongDeletions.toFixed(2),
      `${(100 * figures.found).toFixed(1)}%`,
      `${(figures.tokens / 1e6).toFixed(1)} M`,
      figures.usd.toFixed(0),
    ]),
  );
}
