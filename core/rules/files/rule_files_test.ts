import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { readLedger } from "../ledger/ledger.ts";
import { openRoot } from "../../base/store/root.ts";
import { placeRules, readRuleFiles } from "./rule_files.ts";

const block = (incident, text) => `<!-- trimwrit: R0002 case 0002, 2026-03-01: ${incident} -->\n${text}\n`;
const OURS = block("ours broke", "Our rule.");
const OTHER = block("theirs broke", "Their rule.");
const OLD = [{ kind: "promotion", rule: "R0002", consequence: "ours broke" }];
const recorded = (target) => [
  { kind: "rule", rule: "R0002", ref: "u", set: { target, text: "Our rule.", incident: "ours broke", status: "live" } },
];

describe("placeRules", () => {
  const TABLE = [
    ["reworded in its own file", recorded("CLAUDE.md"), "CLAUDE.md", OTHER, true],
    ["moved within the root", recorded("CLAUDE.md"), "docs/a.md", OURS, true],
    ["another's, within the root", recorded("CLAUDE.md"), "vendor/CLAUDE.md", OTHER, false],
    ["copied outside the root", recorded("CLAUDE.md"), "../home/a.md", OURS, false],
    ["written outside the root", recorded("../home/a.md"), "../home/a.md", OURS, true],
    ["another's, where ours once was", recorded("../home/a.md"), "../home/a.md", OTHER, false],
    ["0.x, in the root", OLD, "CLAUDE.md", OTHER, true],
    ["0.x, outside with its incident", OLD, "../home/a.md", OURS, true],
    ["0.x, outside with the same case and date", OLD, "../home/a.md", OTHER, false],
    ["0.x, in a root below this one", OLD, "sub/CLAUDE.md", OTHER, false],
    ["removed", [...OLD, { kind: "removal", rule: "R0002" }], "CLAUDE.md", OURS, false],
    ["never promoted", [], "CLAUDE.md", OURS, false],
  ];
  for (const [name, rows, path, text, own] of TABLE) {
    it(`${name}: ${own ? "own" : "foreign"}`, () => {
      const ledger = rows.map((row) => JSON.stringify(row)).join("\n");
      using box = new Sandbox({ ".trimwrit/ledger.jsonl": ledger, "sub/.trimwrit/ledger.jsonl": "", [path]: text });
      const root = openRoot(box.dir);
      const placement = placeRules(readLedger(root), readRuleFiles(root, [path]));
      assertEquals([placement.own.length, placement.foreign.length], own ? [1, 0] : [0, 1]);
    });
  }
});

describe("readRuleFiles", () => {
  it("skips a missing file, and reads a linked one once", () => {
    using box = new Sandbox({ "AGENTS.md": OURS });
    Deno.symlinkSync("AGENTS.md", box.path("CLAUDE.md"));
    const files = readRuleFiles(openRoot(box.dir), ["none.md", "CLAUDE.md", "AGENTS.md"]);
    assertEquals(files.map(({ name, text }) => [name, text]), [["CLAUDE.md", OURS]]);
  });
});
