// The cases are model-labelled. The gates have since been mended on them, so they guard against regressions and no
// longer estimate the score on unseen messages.
import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, misjudged } from "../tools/testing/gate_cases.ts";
import bareId from "./bare-id-gate/gate.ts";
import claim from "./claim-gate/gate.ts";
import handback from "./handback-gate/gate.ts";
import promise from "./promise-gate/gate.ts";
import rule from "./rule-gate/gate.ts";

describe("fresh_prose.jsonl", () => {
  for (const gate of [claim, promise, rule, handback, bareId]) {
    it(`is judged as labelled by ${gate.name}`, async () => {
      const cases = gateCases("fresh_prose.jsonl", gate.name);
      assertEquals(cases.length, 60);
      assertEquals(await misjudged(gate, cases), []);
    });
  }
});
