import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, gateWorld, misjudged } from "../tools/testing/gate_cases.ts";
import { findGate } from "./registry.ts";

describe("the cases written without sight of the code", () => {
  for (const name of ["no-em-dash", "main-checkout-guard", "no-third-party-pr", "explicit-subagent-model"]) {
    it(`are all judged right by ${name}`, async () => {
      using world = await gateWorld();
      const cases = gateCases("fresh_tools.jsonl", name);
      assert(cases.length >= 10);
      assertEquals(await misjudged(findGate(name), cases, world), []);
    });
  }
});
