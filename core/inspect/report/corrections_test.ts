import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { readLedger } from "../../rules/ledger/ledger.ts";
import { openRoot } from "../../base/store/root.ts";
import { countCorrections } from "./corrections.ts";
import { Log } from "./log.ts";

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
