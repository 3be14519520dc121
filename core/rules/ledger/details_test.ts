import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { channelOf } from "../delivery.ts";
import { foldRows } from "./fold.ts";
import { hasGuard } from "./rule.ts";

const ruleOf = (...sets) => foldRows(sets.map((set) => ({ kind: "rule", at: "", rule: "R1", ref: "u", set }))).rules[0];

describe("a rule's details", () => {
  it("stay as stored, with unknown keys, in their order and with no default", () => {
    const details = { later: { a: 1 }, why: null, unit: { copy: "1/1", more: 2, hash: "h", section: "s" } };
    const rule = ruleOf({ details });
    assertEquals([JSON.stringify(rule.details), rule.fault], [JSON.stringify(details), undefined]);
  });

  it("lose a malformed term, which is a fault until a later line mends it", () => {
    const bad = { details: { paths: 7, why: "w" } };
    assertEquals(ruleOf(bad).details, { why: "w" });
    assertMatch(ruleOf(bad).retrievalFault, /^paths: /);
    assertEquals(ruleOf(bad).fault, undefined);
    assertMatch(ruleOf({ details: { trigger: 7 } }).fault, /^trigger: /);
    assertEquals(ruleOf(bad, { details: { paths: [] } }).retrievalFault, undefined);
  });

  it("give a guard with its defaults, or say what is wrong with it, and keep it as stored", () => {
    const withGuard = (guard) => ruleOf({ details: { guard } });
    const sound = withGuard({ path: "dist" });
    assertEquals([sound.guard.path, sound.guard.refuses, sound.details], ["dist", [], { guard: { path: "dist" } }]);
    for (const none of [null, {}, { tool: "", pattern: "" }]) assertEquals(hasGuard(withGuard(none)), false);
    for (const bad of [{ tool: "*" }, { pattern: 7 }, { pattern: "a", path: "b" }, ["a"], "a"]) {
      const rule = withGuard(bad);
      assertEquals([hasGuard(rule), rule.guard, typeof rule.guardFault], [true, undefined, "string"]);
      assertEquals([rule.details, rule.fault], [{ guard: bad }, undefined]);
    }
  });

  it("pass over a note that this version cannot read", () => {
    const { details, fault } = ruleOf({ details: { draft: { kind: "later" } } });
    assertEquals([details, fault], [{}, undefined]);
  });
});

describe("channelOf", () => {
  it("tells each way to the model", () => {
    const trigger = { trigger: "t" };
    const table = [
      ["file", { text: null }],
      ["file", { target: "AGENTS.md" }],
      ["file", { delivery: "skill", target: "a/SKILL.md" }],
      ["learned-skill", { delivery: "skill", origin: "learned", target: "a/SKILL.md" }],
      ["deferred", { delivery: "on-demand", target: "R1.md", details: trigger }],
      ["guard", { delivery: "guard" }],
      ["context", { details: trigger }],
      ["trigger", { delivery: "on-demand", details: trigger }],
      ["retrieved", { delivery: "on-demand" }],
    ];
    assertEquals(table.map(([, set]) => channelOf(ruleOf({ text: "x", ...set }))), table.map(([channel]) => channel));
  });
});
