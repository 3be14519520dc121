import { assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { oldRoot } from "../../../tools/testing/old_root.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../../base/errors.ts";
import { placeRules, readRuleFiles } from "../files/rule_files.ts";
import { openRoot } from "../../base/store/root.ts";
import { findCorrection, findRule, readLedger } from "./ledger.ts";
import { nextCorrectionId } from "./corrections.ts";
import { pendingTags } from "./promotion.ts";

const correction = (id, more) => ({ kind: "correction", id, at: "2026-03-01T09:30:00-0500", text: "words", ...more });
const json = (row) => typeof row === "string" ? row : JSON.stringify(row);

function inLedger(rows, look = (ledger) => ledger) {
  using box = new Sandbox({ ".trimwrit/ledger.jsonl": rows.map(json).join("\n") });
  return look(readLedger(openRoot(box.dir)));
}

describe("readLedger", () => {
  it("folds a root that 0.x wrote", () => {
    using box = new Sandbox(oldRoot());
    const ledger = readLedger(openRoot(box.dir));
    assertEquals([ledger.corrections.length, pendingTags(ledger), ledger.damage], [5, [], []]);
    const { own } = placeRules(ledger, readRuleFiles(ledger.root, ["examples/CLAUDE.md"]));
    assertEquals(own.map(({ rule }) => rule), ledger.rules);
    assertEquals(ledger.rules.map(({ id, status, cases }) => `${id} ${status} ${cases}`), [
      "R0002 live 0002",
      "R0003 live 0003",
      "R0005 live 0005",
    ]);
  });

  it("gives a 0.x line the same uid wherever it stands and however it is spaced", () => {
    const spaced = `\uFEFF${json(correction("0002")).replaceAll('":', '": ')}\r`;
    const [first, second] = inLedger([correction("0001"), correction("0002")]).corrections;
    assertEquals(inLedger([spaced]).corrections[0].uid, second.uid);
    assertNotEquals(first.uid, second.uid);
  });

  it("counts a repeated line once", () => {
    const tag = (uid, value) => ({ kind: "amend", uid, id: "0001", ref: "c", field: "tag", value });
    const one = correction("0001", { uid: "c" });
    assertEquals(inLedger([one, tag("x", "a"), tag("y", "b"), one, tag("x", "a")]).corrections.map((c) => c.tag), [
      "b",
    ]);
  });

  it("follows uids through interleaved branches that took one id", () => {
    const ledger = inLedger([
      correction("0001", { uid: "a" }),
      correction("0001", { uid: "b" }),
      { kind: "amend", id: "0001", ref: "a", field: "tag", value: "first" },
    ]);
    assertEquals([findCorrection(ledger, "a").tag, findCorrection(ledger, "b").tag], ["first", null]);
    assertThrows(() => findCorrection(ledger, "0001"), Refusal, "ambiguous");
    assertThrows(() => findCorrection(ledger, "1"), Refusal, "no correction 1");
  });

  it("keeps apart the rules of two 0.x branches", () => {
    const branch = (tag) => [
      correction("0001", { text: tag }),
      { kind: "promotion", rule: "R0001", tag, corrections: ["0001"] },
    ];
    assertThrows(() => findRule(inLedger([...branch("a"), ...branch("b")]), "R0001"), Refusal, "ambiguous");
  });

  it("keeps a rule's uid through removal and promotion, and lets no pin revive it", () => {
    const rows = [{ kind: "promotion", rule: "R1", at: "1" }, { kind: "removal", rule: "R1" }];
    const { uid } = inLedger(rows).rules[0];
    const states = (last) => inLedger([...rows, last]).rules.map((rule) => [rule.uid, rule.status]);
    assertEquals(states({ kind: "promotion", rule: "R1", at: "2" }), [[uid, "live"]]);
    assertEquals(states({ kind: "rule", rule: "R1", ref: uid, set: { status: "pinned" } }), [[uid, "removed"]]);
  });

  it("merges details key by key", () => {
    const line = (details) => ({ kind: "rule", rule: "R1", ref: "u", set: { delivery: "guard", details } });
    const [{ status, details }] = inLedger([line({ a: 1, b: 1 }), line({ b: 2 })]).rules;
    assertEquals([status, details], ["proposed", { a: 1, b: 2 }]);
  });

  it("numbers damaged lines, and passes over blank lines and unknown kinds", () => {
    const ledger = inLedger(["{", "", { kind: "later" }, "[]", "null", { kind: "correction" }, correction("0001")]);
    assertEquals(inLedger([correction("0001", { kind: "Correction" })]).damage.length, 1);
    assertEquals([ledger.damage.map(({ line }) => line), ledger.corrections.length], [[1, 4, 5, 6], 1]);
  });
});

describe("nextCorrectionId", () => {
  const TABLE = [
    ["an empty ledger", [], "0001"],
    ["ids that are not numbers", [correction("0009"), correction("x12")], "0010"],
    ["five digits", [correction("9999"), correction("10000")], "10001"],
    ["a torn correction", [correction("0001"), '{"kind":"correction","id":"0002","te'], "0003"],
    ["one torn inside its id", [correction("0001"), '{"kind":"correction","id":"00'], "0003"],
    ["one known only by an amendment", ["???", { kind: "amend", id: "0001", field: "tag", value: "a" }], "0002"],
    ["damage that is no correction", [correction("0001"), "======="], "0002"],
  ];
  for (const [name, rows, id] of TABLE) it(`after ${name}`, () => assertEquals(inLedger(rows, nextCorrectionId), id));
});
