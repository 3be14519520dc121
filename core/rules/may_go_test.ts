import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { readLedger } from "../ledger/ledger.ts";
import { openRuleFile } from "./rule_files.ts";
import { openRoot } from "../store/root.ts";
import { whyItStays } from "./may_go.ts";

const SAFE = "Never force-push to main.";
const TEXT = `Use tabs.\n\n${SAFE}\n\n<!-- BEGIN BOT -->\n${SAFE}\n<!-- END BOT -->\n\n` +
  "<!-- trimwrit: R0001 case 0001 -->\nBe brief.\n<!-- /trimwrit -->\n";

describe("whether text may go", () => {
  const TABLE = [
    ["a plain line", true, { line: 1 }],
    ["a safety rule", false, { line: 1, end: 3 }],
    ["a safety rule that would move", false, { line: 3, edit: { action: "move", leave: "See the page.\n" } }],
    ["a repeated safety rule whose copy stays", true, { line: 3, kind: "duplicate", copy: true }],
    ["a repeated safety rule whose copy goes", false, { line: 3, kind: "duplicate" }],
    ["a part of a generated block", false, { line: 6, kind: "run-state" }],
    ["a whole generated block", false, { line: 5, end: 7 }],
    ["a whole block of run state", true, { line: 5, end: 7, kind: "run-state" }],
    ["a rule's own block", false, { line: 10 }],
    ["a file outside the project", false, { line: 1, outside: true }],
    ["such a file once it is named", true, { line: 1, outside: true, named: true }],
  ];
  for (const [name, may, { outside, named, copy = false, ...change }] of TABLE) {
    it(`${name}: ${may ? "yes" : "no"}`, () => {
      using box = new Sandbox({ "CLAUDE.md": TEXT, "~/rules.md": TEXT });
      const [root, path] = [openRoot(box.dir), box.path(outside ? "~/rules.md" : "CLAUDE.md")];
      const stays = whyItStays({
        ledger: readLedger(root),
        named: new Set(named ? [path] : []),
        staysElsewhere: () => copy,
      });
      const whole = { kind: "listable", end: change.line, edit: { action: "cut" }, ...change };
      assertEquals(stays(openRuleFile(root, path), whole) === null, may);
    });
  }
});
