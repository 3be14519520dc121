import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { checkRoute, pendingTags, removedRulesFor } from "./promotion.ts";

function ledgerOf(corrections, rules = []) {
  const unset = { tag: null, consequence: null, promoted: null };
  return { corrections: corrections.map((fields, at) => ({ id: `000${at + 1}`, ...unset, ...fields })), rules };
}

describe("pendingTags", () => {
  it("lists a tag at its second correction, or at a first that did harm, and none that is used up", () => {
    const used = { tag: "used", promoted: "R0005" };
    const ledger = ledgerOf([
      { tag: "b" },
      { tag: "b" },
      { tag: "a", consequence: "harm" },
      { tag: "c" },
      used,
      used,
      {},
      {},
    ]);
    assertEquals(pendingTags(ledger), [
      { tag: "a", n: 1, route: "important", corrections: ["0003"] },
      { tag: "b", n: 2, route: "counter", corrections: ["0001", "0002"] },
    ]);
  });
});

describe("checkRoute", () => {
  const check = (ledger, route, incident = null) => checkRoute(ledger, ledger.corrections[0], route, incident);

  it("takes the harm from the incident, or from another correction with the tag", () => {
    assertEquals(check(ledgerOf([{}]), "important", "typed").consequence, "typed");
    assertEquals(check(ledgerOf([{ tag: "a" }, { tag: "a", consequence: "harm" }]), "important").consequence, "harm");
  });

  const UNEARNED = {
    "and there is 1": [[{ tag: "a" }], "counter"],
    "Give it one with trimwrit tag": [[{}, {}], "counter"],
    "Add --route important.": [[{ tag: "a", consequence: "harm" }], "counter"],
    "needs a consequence": [[{ tag: "a" }], "important"],
    "pass --rule-id R0001": [[{ tag: "a", promoted: "R0001" }], "counter", [{ id: "R0001", status: "live" }]],
    "rule restore R0001": [[{ tag: "a", promoted: "R0001" }], "counter", [{ id: "R0001", status: "removed" }]],
  };
  for (const [words, [corrections, route, rules]] of Object.entries(UNEARNED)) {
    it(`says "${words}"`, () => assertStringIncludes(check(ledgerOf(corrections, rules), route).unearned, words));
  }
});

it("removedRulesFor calls a rule back until another has taken its tag over", () => {
  const removed = { tag: "a", status: "removed" };
  assertEquals(removedRulesFor({ rules: [removed] }, "a"), [removed]);
  assertEquals(removedRulesFor({ rules: [removed, { tag: "a", status: "pinned" }] }, "a"), []);
  assertEquals(removedRulesFor({ rules: [{ tag: null, status: "removed" }] }, null), []);
});
