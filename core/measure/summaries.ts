// What the history says of each case: the one source of trim, prune, report, viz and weekly.
import { sumOf } from "@std/collections/sum-of";
import { adaptivePlan } from "./adaptive_plan.ts";
import { type Prompt, STUCK_STREAK, verdictOn } from "./assess.ts";
import { ARMS, passRates, storedCounts } from "./counts.ts";
import { fixedPlan } from "./fixed_plan.ts";
import type { History } from "./history.ts";
import { DEFAULT_LIMITS, type Plan } from "./plan.ts";
import { chancesOf } from "./posterior.ts";
import type { HistoryLine, Summary } from "./stored.ts";
import { talliesOf } from "./subject.ts";

/** The plan under which stored runs are read. */
export function planOf({ plan, margin, max_runs }: Summary | HistoryLine): Plan {
  const limits = { margin: margin ?? DEFAULT_LIMITS.margin, maxRuns: max_runs ?? DEFAULT_LIMITS.maxRuns };
  return plan === "fixed" ? fixedPlan(limits) : adaptivePlan(limits);
}

/** `names` are the cases by the key of their `with` arm. */
function summaryOf(history: History, line: HistoryLine, names: ReadonlyMap<string | undefined, string>): Summary {
  const at = line.time === null ? "" : new Date(line.time).toISOString();
  const scored = { ...line, ...history.lastScores(line.case), at, why: null, p_helps: null, p_equivalent: null };
  if (!line.keys) return { ...scored, verdict: undefined, decided: false };
  const prompts = (line.pooled_keys?.length ? line.pooled_keys : [line.keys]).map((keys, index): Prompt => {
    const name = keys.with === line.keys!.with ? line.case : names.get(keys.with) ?? "another of its cases";
    const control = line.control_keys ? line.control_keys[index] ?? null : history.lastControl(name, line.model);
    return { name, keys, control };
  });
  const [plan, tallies] = [planOf(line), talliesOf(history, prompts)];
  const { verdict, why, orders } = verdictOn(prompts, plan, history);
  const isStuck = ARMS.some((arm) =>
    tallies[arm].stuck >= plan.maxRuns ||
    sumOf(prompts, ({ keys }) => history.stuckStreak(keys[arm])) >= STUCK_STREAK
  );
  return {
    ...scored,
    ...storedCounts(tallies),
    ...line.decided && passRates(tallies),
    ...line.decided && prompts.length > 1 && { pooled: prompts.map(({ name }) => name) },
    verdict,
    why,
    ...chancesOf(tallies, plan.margin),
    status: orders.length === 0 ? "ran" : isStuck ? "unmeasurable" : "budget",
  };
}

/** By case name, the last measured last. */
export function summariesOf(history: History): Map<string, Summary> {
  const lines = history.cases.map((name) => history.reading(name)!);
  const names = new Map(lines.map((line) => [line.keys?.with, line.case]));
  return new Map([
    ...history.earlier.withoutHistory.filter(([name]) => !history.newest(name)),
    ...lines.map((line): [string, Summary] => [line.case, summaryOf(history, line, names)]),
  ]);
}
