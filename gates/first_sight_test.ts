// The cases behind the figures in docs/reference/performance.md. They are model-labelled, and the gates have since been mended
// on them.
import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, gateWorld, judge, misjudged } from "../tools/testing/gate_cases.ts";
import { findGate } from "./registry.ts";

const PROSE = ["claim-gate", "promise-gate", "rule-gate", "handback-gate", "bare-id-gate"];
const TOOLS = ["main-checkout-guard", "no-third-party-pr", "credential-guard", "irreversible-guard", "egress-guard"];
/** "Should I fix those too?" is worded like the offer of extra work after a finished job, which has to pass. */
const STILL_MISSED = { "promise-gate": ["should I"], "bare-id-gate": ["second in list"] };

describe("first_sight.jsonl", () => {
  for (const name of [...PROSE, ...TOOLS]) {
    it(`is judged as labelled by ${name}`, async () => {
      using world = await gateWorld();
      const cases = gateCases("first_sight.jsonl", name);
      assert(cases.length >= 50);
      const wrong = [];
      for (const one of cases) {
        const { refuse, ask } = await judge(findGate(name), one, world);
        if (Boolean(refuse ?? ask) !== (one.expect === "block")) wrong.push(one.kind);
      }
      assertEquals(wrong, STILL_MISSED[name] ?? []);
    });
  }
});

describe("tricky_prose.jsonl", () => {
  for (const name of PROSE) {
    it(`is judged as labelled by ${name}`, async () => {
      const cases = gateCases("tricky_prose.jsonl", name);
      assert(cases.length >= 10);
      assertEquals(await misjudged(findGate(name), cases), []);
    });
  }
});
