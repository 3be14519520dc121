import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../../base/errors.ts";
import { statOf } from "../../base/store/paths.ts";
import { openRoot } from "../../base/store/root.ts";
import { readLedger } from "../ledger/ledger.ts";
import { deferRule } from "./defer.ts";

const OWN = ".claude/on-demand/R1.md";
const BLOCK = "<!-- trimwrit: R1 case 0001, 2026-03-01: it broke -->\nBe brief.\n<!-- /trimwrit -->\n";

function project(text, target = "CLAUDE.md") {
  const set = { text: "Be brief.", status: "live", target, cases: ["0001"] };
  const line = JSON.stringify({ kind: "rule", rule: "R1", ref: "r1", set });
  return new Sandbox({ ".trimwrit/ledger.jsonl": `${line}\n`, "CLAUDE.md": text });
}

function defer(box, trigger) {
  using _home = shareHome(box);
  const root = openRoot(box.dir);
  deferRule({ root, uid: "r1", name: "R1" }, { trigger, apply: true });
  const [{ delivery, target }] = readLedger(root).rules;
  return [delivery, target];
}

describe("deferRule", () => {
  const PLAIN = `# Rules\n\n${BLOCK}\nMore.\n`;
  const FILES = {
    "LF": PLAIN,
    "a BOM and CRLF": `\uFEFF${PLAIN.replaceAll("\n", "\r\n")}`,
    "no last line end": BLOCK.trim(),
  };
  for (const [name, text] of Object.entries(FILES)) {
    it(`moves a rule out and back to the same bytes, in a file with ${name}`, () => {
      using box = project(text);
      assertEquals(defer(box, "When writing prose."), ["on-demand", OWN]);
      assertStringIncludes(box.read("CLAUDE.md"), `When writing prose, first read \`${OWN}\` and follow it.`);
      assertEquals(defer(box, null), ["always", "CLAUDE.md"]);
      assertEquals([box.read("CLAUDE.md"), statOf(box.path(OWN))], [text, null]);
    });
  }

  it("changes only the ledger for a rule that no file holds", () => {
    using box = project("Mine.\n", null);
    assertEquals([defer(box, "writing prose"), box.read("CLAUDE.md")], [["on-demand", null], "Mine.\n"]);
  });

  const REFUSED = {
    "already always on": [BLOCK, null],
    "an @import": [BLOCK, "reading @secrets.md"],
    "in CLAUDE.md twice": [`${BLOCK}\n${BLOCK}`, "writing prose"],
    "is not in CLAUDE.md": ["Mine.\n", "writing prose"],
  };
  for (const [words, [text, trigger]] of Object.entries(REFUSED)) {
    it(`refuses with "${words}", and leaves the file`, () => {
      using box = project(text);
      assertThrows(() => defer(box, trigger), Refusal, words);
      assertEquals(box.read("CLAUDE.md"), text);
    });
  }
});
