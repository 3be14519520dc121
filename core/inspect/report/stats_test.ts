import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Log } from "./log.ts";
import { ruleStats } from "./stats.ts";

const LIMITS = { min_fires: 2, close_margin: 2, friction_fires: 2, friction_rate: 0.5 };

/** The figures of one rule with these evaluations, each a status and a margin. */
function statsOf(...evaluations) {
  const lines = evaluations.map(([status, margin]) => `${JSON.stringify({ rule: "r", status, margin })}\n`);
  using box = new Sandbox({ "log.jsonl": lines.join("") });
  return ruleStats(new Log(box.path("log.jsonl")), LIMITS).rules[0];
}

describe("ruleStats", () => {
  it("calls a rule dead weight from the fewest fires on, unless a margin is on the line or under it", () => {
    assertEquals(statsOf(["PASS", 3]).dead_weight, false);
    assertEquals(statsOf(["PASS", 3], ["PASS"]).dead_weight, true);
    assertEquals(statsOf(["PASS", 3], ["PASS", 2]).dead_weight, false);
  });

  it("leaves what was skipped out of the fail rate", () => {
    const { decided, fail_rate, friction } = statsOf(["FAIL"], ["PASS"], ["SKIP"]);
    assertEquals([decided, fail_rate, friction], [2, 0.5, true]);
    assertEquals(statsOf(["SKIP"]).fail_rate, null);
  });

  it("orders margins as numbers, also those written as text", () => {
    const { margins, min_margin, median_margin } = statsOf(["PASS", 10], ["PASS", "9"], ["PASS", " "], ["PASS", null]);
    assertEquals([margins, min_margin, median_margin], [2, 9, 9.5]);
  });
});
