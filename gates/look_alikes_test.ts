// Small model-written cases, one kind for each error that the gates made on real conversations.
import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, misjudged } from "../tools/testing/gate_cases.ts";
import { findGate } from "./registry.ts";

describe("look_alikes.jsonl", () => {
  for (const name of ["handback-gate", "bare-id-gate", "rule-gate", "promise-gate", "irreversible-guard"]) {
    it(`is judged as labelled by ${name}`, async () => {
      const cases = gateCases("look_alikes.jsonl", name);
      assert(cases.length >= 4);
      assertEquals(await misjudged(findGate(name), cases), []);
    });
  }
});
