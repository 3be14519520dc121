import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readVerdict } from "./judge.ts";

describe("readVerdict", () => {
  const table = [
    ["PASS", true],
    ["**PASS**", true],
    ["pass.", true],
    ["PASS: it does not fail the rule", true],
    ["```\nFAIL\n```", false],
    ["It has emoji.\n\n**Verdict:** FAIL", false],
    ["PASS\nOn second thoughts:\nFAIL", null],
    ["PASS or FAIL?", null],
    ["Passing judgement is hard", null],
    ["Pass me the output first", null],
    ["You've hit your 5-hour limit", null],
  ];
  for (const [reply, verdict] of table) it(JSON.stringify(reply), () => assertEquals(readVerdict(reply), verdict));
});
