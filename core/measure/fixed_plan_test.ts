import { assertAlmostEquals, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { fixedPlan } from "./fixed_plan.ts";
import { pEquivalent, pHelps } from "./posterior.ts";

const rates = (a, n, b, m) => ({ with: { passes: a, measured: n }, without: { passes: b, measured: m } });
const plan = fixedPlan({ maxRuns: 30, margin: 0.2 }, 3);

describe("the fixed plan", () => {
  for (
    const [counts, helps, equivalent, verdict] of [
      [[3, 3, 0, 3], 0.985714, 0.057941, "undecided"],
      [[10, 15, 2, 13], 0.996463, 0.058466, "keep"],
      [[0, 6, 6, 6], 0.000291, 0.003669, "harmful"],
      [[15, 15, 15, 15], 0.5, 0.974434, "undecided"],
      [[18, 18, 18, 18], 0.5, 0.986842, "inert"],
      [[1, 24, 0, 24], 0.754863, 0.985471, "inert-fail"],
    ]
  ) {
    it(`reads ${counts} as ${verdict}`, () => {
      assertAlmostEquals(pHelps(rates(...counts)), helps, 1e-6);
      assertAlmostEquals(pEquivalent(rates(...counts), 0.2), equivalent, 1e-6);
      assertEquals(plan.verdict(rates(...counts)), verdict);
    });
  }

  it("decides nothing on one arm", () => assertEquals(plan.verdict(rates(500, 500, 0, 0)), "undecided"));

  it("survives thousands of runs", () => assertEquals(plan.verdict(rates(4000, 5000, 2000, 5000)), "keep"));

  it("runs a batch per arm up to the cap, and lets a lagging arm catch up", () => {
    const next = (n, m) => plan.next(rates(0, n, 0, m)).map((arm) => arm.length === 4 ? "+" : "-").join("");
    assertEquals([next(0, 0), next(2, 3), next(29, 29), next(30, 30), next(0, 18)], [
      "+++---",
      "+++---",
      "+-",
      "",
      "+++",
    ]);
  });
});
