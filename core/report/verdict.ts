import { adaptivePlan } from "../measure/adaptive_plan.ts";
import { addTallies, ARMS, NO_RUNS, type PerArm, perArm, type Tally } from "../measure/counts.ts";
import { fixedPlan } from "../measure/fixed_plan.ts";
import type { Summary } from "../measure/latest.ts";
import { DEFAULT_LIMITS, type Verdict } from "../measure/plan.ts";
import { pHelps } from "../measure/posterior.ts";
import type { HistoryLine } from "./history_lines.ts";

/** All the runs under a pair of arm keys. */
export type TalliesOf = (keys: PerArm<string>) => PerArm<Tally>;

function underItsPlan(name: string, summaries: ReadonlyMap<string, Summary>, talliesOf: TalliesOf): Verdict {
  const summary = summaries.get(name)!;
  const pool = (summary.pooled ?? [name]).flatMap((other) => summaries.get(other)?.keys ?? []).map(talliesOf);
  const tallies = perArm((arm) => pool.map((one) => one[arm]).reduce(addTallies, NO_RUNS));
  // A summary that has seen every run also knows of the controls, which can hold a verdict back.
  if (ARMS.every((arm) => summary.measured?.[arm] === tallies[arm].measured)) return summary.verdict!;
  const limits = {
    margin: summary.margin ?? DEFAULT_LIMITS.margin,
    maxRuns: summary.max_runs ?? DEFAULT_LIMITS.maxRuns,
  };
  return (summary.plan === "adaptive" ? adaptivePlan(limits) : fixedPlan(limits)).verdict(tallies);
}

/** The verdict on the runs under the `keys` of a case's newest line, by the plan that they were measured under. */
export function verdictOn(
  line: HistoryLine,
  keys: PerArm<string>,
  summaries: ReadonlyMap<string, Summary>,
  talliesOf: TalliesOf,
): Verdict {
  const tallies = talliesOf(keys);
  if (!line.keys) return fixedPlan(DEFAULT_LIMITS).verdict(tallies);
  const summary = summaries.get(line.case);
  if (summary?.verdict && ARMS.every((arm) => summary.keys?.[arm] === keys[arm])) {
    return underItsPlan(line.case, summaries, talliesOf);
  }
  // A fresh clone has no summaries. The line's verdict holds if it was reached on these same counts.
  const onTheseCounts = line.p_helps !== null && Math.abs(line.p_helps - pHelps(tallies)) < 1e-9;
  return line.verdict && onTheseCounts ? line.verdict : adaptivePlan(DEFAULT_LIMITS).verdict(tallies);
}
