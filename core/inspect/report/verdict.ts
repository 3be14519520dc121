import { adaptivePlan } from "../../measure/adaptive_plan.ts";
import { addTallies, ARMS, NO_RUNS, type PerArm, perArm, type Tally } from "../../measure/counts.ts";
import { fixedPlan } from "../../measure/fixed_plan.ts";
import type { Summary } from "../../measure/latest.ts";
import { DEFAULT_LIMITS, type Plan, type Verdict } from "../../measure/plan.ts";
import type { HistoryLine } from "./history_lines.ts";

/** All the runs under a pair of arm keys. */
export type TalliesOf = (keys: PerArm<string>) => PerArm<Tally>;

function planOf({ plan, margin, max_runs }: Summary | HistoryLine): Plan {
  const limits = { margin: margin ?? DEFAULT_LIMITS.margin, maxRuns: max_runs ?? DEFAULT_LIMITS.maxRuns };
  return plan === "adaptive" ? adaptivePlan(limits) : fixedPlan(limits);
}

function sumOf(pool: readonly PerArm<string>[], talliesOf: TalliesOf): PerArm<Tally> {
  return perArm((arm) => pool.map((keys) => talliesOf(keys)[arm]).reduce(addTallies, NO_RUNS));
}

function bySummary(name: string, summaries: ReadonlyMap<string, Summary>, talliesOf: TalliesOf): Verdict {
  const summary = summaries.get(name)!;
  const tallies = sumOf((summary.pooled ?? [name]).flatMap((other) => summaries.get(other)?.keys ?? []), talliesOf);
  // A summary that has seen every run also knows of the controls, which can hold a verdict back.
  if (ARMS.every((arm) => summary.measured?.[arm] === tallies[arm].measured)) return summary.verdict!;
  return planOf(summary).verdict(tallies);
}

/**
 * The verdict on the runs under the `keys` of a case's newest line, by the plan that they were measured under.
 * `planned` is the case's newest line that names a plan, which a plain run's does not.
 */
export function verdictOn(
  line: HistoryLine,
  planned: HistoryLine | undefined,
  keys: PerArm<string>,
  summaries: ReadonlyMap<string, Summary>,
  talliesOf: TalliesOf,
): Verdict {
  if (!line.keys) return fixedPlan(DEFAULT_LIMITS).verdict(talliesOf(keys));
  const hasKeys = (record: Summary | HistoryLine): boolean => ARMS.every((arm) => record.keys?.[arm] === keys[arm]);
  const summary = summaries.get(line.case);
  if (summary?.verdict && hasKeys(summary)) return bySummary(line.case, summaries, talliesOf);
  // A fresh clone has no summaries.
  if (planned && hasKeys(planned)) return planOf(planned).verdict(sumOf(planned.pooled_keys ?? [keys], talliesOf));
  return adaptivePlan(DEFAULT_LIMITS).verdict(talliesOf(keys));
}
