import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { fixedPlan } from "../../core/measure/fixed_plan.ts";
import { DEFAULT_LIMITS, type Plan } from "../../core/measure/plan.ts";
import { report } from "../task.ts";
import { type Odds, planOdds } from "./plan_odds.ts";
import { reportTable } from "./timing.ts";

const ROWS = [[1, 1], [1, 0.33], [0.5, 0.5], [0.9, 0.6], [1, 0.8], [0.9, 0.9]] as const;
const TENTHS = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

function percent(chance: number): string {
  return (chance * 100).toFixed(1);
}

function outcome(odds: Odds): string {
  const likely = (["keep", "harmful", "inert", "inert-fail"] as const).filter((verdict) => odds[verdict] >= 0.0005);
  return likely.map((verdict) => `${verdict} ${percent(odds[verdict])}%`).join(", ");
}

/** The chance of a verdict that the true rates contradict. */
function error(odds: Odds, gainInTenths: number): number {
  return (gainInTenths <= 0 ? odds.keep : 0) + (gainInTenths >= 0 ? odds.harmful : 0) +
    (gainInTenths >= DEFAULT_LIMITS.margin * 10 ? odds.inert + odds["inert-fail"] : 0);
}

function reportGrid(plan: Plan): void {
  const grid = TENTHS.map((a) =>
    TENTHS.map((b) => ({ a, b, odds: planOdds(plan, { with: a / 10, without: b / 10 }) }))
  );
  report(
    `\n${plan.name} plan: percent chance of a wrong verdict, by true pass rate with (rows) and without (columns)\n`,
  );
  reportTable(
    ["", ...TENTHS.map((b) => (b / 10).toFixed(1))],
    grid.map((row) => [(row[0]!.a / 10).toFixed(1), ...row.map(({ a, b, odds }) => percent(error(odds, a - b)))]),
  );
  const cells = grid.flat();
  const deletion = Math.max(...cells.filter(({ a, b }) => a - b >= 2).map(({ odds }) => odds.inert));
  const runs = cells.reduce((sum, { odds }) => sum + odds.runs, 0) / cells.length;
  report(`\nworst wrong deletion ${percent(deletion)}%, mean runs ${runs.toFixed(1)}`);
}

/** Runs and errors of both plans, computed exactly. No model is involved. */
export function benchPlans(): void {
  const plans = [fixedPlan(DEFAULT_LIMITS), adaptivePlan(DEFAULT_LIMITS)];
  const odds = ROWS.map(([a, b]) => plans.map((plan) => planOdds(plan, { with: a, without: b })));
  const [fixed = 0, adaptive = 0] = plans.map((_, index) => odds.reduce((sum, row) => sum + row[index]!.runs, 0));
  reportTable(["True pass rate, with / without", "Fixed: runs", "Verdicts", "Adaptive: runs", "Verdicts"], [
    ...odds.map((
      row,
      index,
    ) => [ROWS[index]!.join(" / "), ...row.flatMap((one) => [one.runs.toFixed(1), outcome(one)])]),
    [
      "Together",
      fixed.toFixed(1),
      "",
      adaptive.toFixed(1),
      `${(adaptive / fixed).toFixed(2)} of the fixed plan's runs`,
    ],
  ]);
  plans.forEach(reportGrid);
}
