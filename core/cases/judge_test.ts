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
    ["PASS criteria are not met.", null],
    ["PASS? No, it is too long.", null],
    ["**PASS** would be wrong here", null],
    ["PASS-worthy it is not", null],
    ["PASS / FAIL", null],
    ["PASS criteria are not met.\nFAIL", false],
    ["PASS - it is short", true],
    ["PASS (it is short)", true],
    ["FAIL because it is long", false],
    ["Passing judgement is hard", null],
    ["Pass me the output first", null],
    ["You've hit your 5-hour limit", null],
  ];
  for (const [reply, verdict] of table) it(JSON.stringify(reply), () => assertEquals(readVerdict(reply), verdict));
});
