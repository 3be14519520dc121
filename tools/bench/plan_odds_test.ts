import { assert, assertAlmostEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { fixedPlan } from "../../core/measure/fixed_plan.ts";
import { DEFAULT_LIMITS, VERDICTS } from "../../core/measure/plan.ts";
import { planOdds } from "./plan_odds.ts";

const TRUTHS = [[1, 1], [1, 0.33], [0.5, 0.5], [0.9, 0.6], [1, 0.8], [0.9, 0.9]];
const oddsOf = (plan) => TRUTHS.map(([a, b]) => planOdds(plan, { with: a, without: b }));
const total = (rows) => rows.reduce((sum, { runs }) => sum + runs, 0);

describe("the exact odds", () => {
  const fixed = oddsOf(fixedPlan(DEFAULT_LIMITS));

  it("give the fixed plan's known figures", () => {
    [36, 16.8, 58, 41.5, 49, 56.9].forEach((runs, row) => assertAlmostEquals(fixed[row].runs, runs, 0.05));
    assertAlmostEquals(fixed[4].inert, 0.059, 0.0005);
    for (const row of fixed) assertAlmostEquals(VERDICTS.reduce((sum, verdict) => sum + row[verdict], 0), 1, 1e-9);
  });

  it("show the adaptive plan within every target", () => {
    const rows = oddsOf(adaptivePlan(DEFAULT_LIMITS));
    const [same, strong, coin, modest, margin, noisy] = rows;
    const shown = JSON.stringify(rows);
    assert(same.runs <= 20 && same.inert === 1, shown);
    assert(strong.runs <= 14 && strong.keep >= 0.99, shown);
    assert(coin.runs <= 22 && coin.keep + coin.harmful <= 0.05, shown);
    assert(modest.keep >= 0.62, shown);
    assert(margin.inert <= 0.05, shown);
    assert(noisy.inert >= 0.5, shown);
    assert(total(rows) <= 0.6 * total(fixed), shown);
  });
});
