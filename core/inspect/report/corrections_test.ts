import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { amendRow, readLedger } from "../../rules/ledger/ledger.ts";
import { openRoot } from "../../base/store/root.ts";
import { countCorrections } from "./corrections.ts";
import { Log } from "./log.ts";
import { appendRows } from "../../rules/ledger/append.ts";

const id = fc.constantFrom("0001", "0002", "0003");
const value = fc.constantFrom(null, "", "a", "b");
const correction = fc.record({ kind: fc.constant("correction"), id, text: fc.constantFrom("x", "y"), tag: value });
const field = fc.constantFrom("tag", "case", "rule", "promoted", "text");
const amend = fc.record({ kind: fc.constant("amend"), id, field, value });

it("countCorrections agrees with the ledger's own fold", () => {
  using box = new Sandbox();
  const root = openRoot(box.dir);
  const agrees = (rows) => {
    box.write({ ".trimwrit/ledger.jsonl": rows.map((row) => `${JSON.stringify(row)}\n`).join("") });
    const all = readLedger(root).corrections;
    const having = (field) => all.map((one) => one[field]).filter(Boolean);
    const { count, tagged, distinct_tags, cased, promoted } = countCorrections(new Log(root.ledger));
    assertEquals(
      [count, tagged, distinct_tags, cased, promoted],
      [all.length, having("tag").length, new Set(having("tag")).size, having("case").length, having("promoted").length],
    );
  };
  fc.assert(fc.property(fc.array(fc.oneof(correction, amend), { maxLength: 20 }), agrees), { seed: 1 });
});

it("countCorrections amends the right one of two 0.x corrections that share an id", () => {
  const lines = ["ours", "theirs"].map((text) => `${JSON.stringify({ kind: "correction", id: "0001", text })}\n`);
  using box = new Sandbox({ ".trimwrit/ledger.jsonl": lines.join("") });
  const root = openRoot(box.dir);
  appendRows(root, readLedger(root).corrections.map((correction) => amendRow(correction, "tag", correction.text)));
  const { tagged, distinct_tags } = countCorrections(new Log(root.ledger));
  assertEquals([tagged, distinct_tags], [2, 2]);
});
