import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { DOCUMENT } from "../../../tools/testing/rule_documents.ts";
import { SHARED } from "../../../tools/testing/sandbox.ts";
import { plainText } from "../../base/text.ts";
import { chomp, fileLines, findBlocks, removeBlocks } from "../files/blocks.ts";
import { statOf } from "../../base/store/paths.ts";
import { isBigTable, pieceBlock, splitPieces } from "./split.ts";

// As the ledger does, this keeps a table split once cuts have made it small.
const byRow = (rows) => isBigTable(rows) || rows.some((row) => row.startsWith("| row "));
const pieces = (text) => splitPieces(text, findBlocks("a.md", text), byRow);
const units = (text) => pieces(text).filter(({ fixed }) => !fixed);
const without = (text, cut) => removeBlocks(text, cut.map((piece) => pieceBlock(piece, "U", [])));
const MARKED = "<!-- trimwrit: R1 case 1 -->\nMarked.\n\n- too\n<!-- /trimwrit -->";

describe("splitPieces", () => {
  const WHOLE = {
    "an item with its nested lines": "- a\n  - b\n\n  ```\n  - c\n  ```",
    "a lead-in with its code": "Build with:\n\n```sh\n# no heading\n\nmake\n```",
    "a rule with its examples": "Name things well.\n\n```\na\n```\n\n    b",
    "a lead-in with its table": "Ports:\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    "a lead-in with its quotation": "Reply with:\n\n> Done.",
    "a list of fragments": "Never touch:\n- vendored code\n- `dist/`",
    "an unfinished sentence": "Ask first when you need to:\n- Change the public API\n- Add a new dependency",
    "a lead-in that says more": "We ship daily. So:\n- Keep main green.\n- Keep changes small.",
    "a procedure": "1. Build it.\n\n```\nmake\n```\n\n2. Ship it.",
    "announced steps": "Follow these steps in turn.\n1. Build it.\n2. Ship it.",
    "a long label": "**Error: the linker cannot find libc**\n\n- Install the headers.\n- Run it again.",
    "a full-width colon": "\u624b\u9806\uff1a\n- \u4e00\n- \u4e8c",
    "a label with a path, and fragments": "**2. Parser** (lib/parse.go)\n- Reads tokens\n- Builds trees",
    "a label that says more": "**Parser** is the slow part.\n- Profile it first.\n- Keep it pure.",
    "a set of values": "- `new` - Not yet seen\n- `held`: Waits for a person\n- `done` (final)",
    "a set of bare names": "- `red`\n- `green`",
    "a counted set": "There are two queues:\n- Mail goes out hourly.\n- Reports go out nightly.",
    "a mention that is no import": "Ask @alice about @scope/package.",
  };
  for (const [name, text] of Object.entries(WHOLE)) {
    it(`keeps whole ${name}`, () => assertEquals(units(`# T\n\n${text}\n`).map((unit) => unit.text), [text]));
  }

  const SPLIT = {
    "items and paragraphs": ["One\nrule.\n\n- a\n- b\n\n> Note.\n", ["One\nrule.", "- a", "- b", "> Note."]],
    "rules under a lead-in": ["In tests:\n- Use fakes\n- Never sleep\n", ["- Use fakes", "- Never sleep"]],
    "rules under a label": ["**Web** (web/)\n- Use fakes\n- Never sleep\n", ["- Use fakes", "- Never sleep"]],
    "rules from a set": ["# Levels\n- Low\n- High\n- Never add one\n", ["- Low\n- High", "- Never add one"]],
    "commands": ["- `make a` - builds\n- `make b` - tests\n", ["- `make a` - builds", "- `make b` - tests"]],
    "a named set from its name": ["Roles:\n- Owner: Can change it\n- Guest: Can read it\n", [
      "- Owner: Can change it\n- Guest: Can read it",
    ]],
    "numbered rules": ["# Rules\n1. Be brief\n2. Be kind\n", ["1. Be brief", "2. Be kind"]],
    "a bold rule from a list": ["**Never push to main**\n\n- a\n", ["**Never push to main**", "- a"]],
    "a list in tags": ["<rules>\n- a\n- b\n</rules>\n", ["- a", "- b"]],
    "nothing from a table of contents": ["# Contents\n- [a](#a)\n- [b](#b)\n", ["- [a](#a)\n- [b](#b)"]],
    "off front matter": ["---\npaths:\n  - a\n---\nRule.\n", ["Rule."]],
    "off headings, rules and comments": ["T\n===\n\n***\n<!-- a\n\nb -->\nRule.\n", ["Rule."]],
    "off imports": ["Also read:\n@docs/a.md\n\n- See @docs/b.md for git.\n- Rule.\n", ["- Rule."]],
    "off marker blocks": [`Before.\n${MARKED}\nAfter.\n`, ["Before.", "After."]],
    "off an item around a marker": ["- a\n  <!-- trimwrit: R1 case 1 -->\n  b\n\n- c\n", ["- c"]],
    "off what keeps two lists apart": ["Never:\n- x\n\nBut.\n\n- y\n", ["Never:\n- x", "- y"]],
  };
  for (const [name, [text, expected]] of Object.entries(SPLIT)) {
    it(`splits ${name}`, () => {
      assertEquals(units(text).map((unit) => unit.text), expected);
      assertEquals(units(`\uFEFF${text.replaceAll("\n", "\r\n")}`), units(text));
    });
  }

  it("gives lines, headings and the lead-in", () => {
    const [{ start, end, headings }] = units("# A\n## B\n### C\n## D\nIn tests:\n\n- Use fakes\n  always\n\n");
    assertEquals([start, end, headings], [7, 8, ["A", "D", "In tests:"]]);
  });
});

const markdown = new MarkdownIt({ html: true });

/** Each run of text and each fence, with the kinds of block around it, as a Markdown parser reads them. */
function leaves(text) {
  const open = [];
  return markdown.parse(plainText(text), {}).flatMap(({ type, nesting, content }) => {
    if (nesting === 1) open.push(type);
    if (nesting === -1) open.pop();
    return nesting === 0 ? [`${open.join(" ")} ${type} ${content.trim()}`] : [];
  });
}

function isSubsequence(part, whole) {
  let next = 0;
  return part.every((item) => (next = whole.indexOf(item, next) + 1) > 0);
}

function checkCut(text, chosen) {
  const cut = units(text).filter((_, index) => chosen[index % chosen.length]);
  const after = without(text, cut);
  const [old, now] = [fileLines(text), fileLines(after)];
  const gone = new Set(cut.map(({ start }) => start));
  const ranges = cut.flatMap(({ start, end, lead }) => {
    const emptied = lead && cut.filter((other) => other.lead?.line === lead.line).length === lead.items;
    return [[start, end], ...emptied ? [[lead.line, lead.first - 1]] : []];
  });
  const kept = old.lines.filter((_, index) => !ranges.some(([start, end]) => index + 1 >= start && index < end));
  const spoken = (lines) => lines.map(chomp).filter((line) => line.trim() !== "");
  assertEquals([now.bom, spoken(now.lines)], [old.bom, spoken(kept)]);
  // A file that had no final line end gets none, so only its last line may differ, and only by that.
  assert(isSubsequence(/[\r\n]$/.test(text) ? now.lines : now.lines.slice(0, -1), kept), "a line was changed");
  const shape = ({ text, headings }) => ({ text, headings });
  assertEquals(pieces(after).map(shape), pieces(text).filter(({ start }) => !gone.has(start)).map(shape));
  // To a plain parser, a tag, an import or a conflict marker runs together with the lines under it.
  if (!/^<\/?[a-z]|^@|^<{7}/m.test(plainText(text))) {
    assert(isSubsequence(leaves(after), leaves(text)), "the structure changed");
  }
}

const CHOICE = fc.array(fc.boolean(), { minLength: 1, maxLength: 13 });

describe("removing any set of units", () => {
  it("deletes their lines, changes no other byte, and leaves the rest as it was split and parsed", () => {
    fc.assert(fc.property(DOCUMENT, CHOICE, checkCut), { seed: 3, numRuns: 1500 });
  });

  it("takes a lead-in with the last of its items, and only then", () => {
    const text = "A.\n\nIn tests:\n\n- Use fakes\n- Never sleep\n\nB.\n";
    assertEquals(without(text, units(text).slice(1, 2)), "A.\n\nIn tests:\n\n- Never sleep\n\nB.\n");
    assertEquals(without(text, units(text).slice(1, 3)), "A.\n\nB.\n");
  });

  it("splits a big table by row, and takes its header with the last", () => {
    const rows = [..."1234567"].map((n) => `| job ${n} | ${n} |`);
    const text = `A.\n\nJobs:\n\n| a | b |\n|---|---|\n${rows.join("\n")}\n\nB.\n`;
    assertEquals(units(text).map((unit) => unit.text), ["A.", ...rows, "B."]);
    assertEquals(without(text, units(text).slice(1, 7)), `A.\n\nJobs:\n\n| a | b |\n|---|---|\n${rows[6]}\n\nB.\n`);
    assertEquals(without(text, units(text).slice(1, 8)), "A.\n\nB.\n");
  });

  const corpus = join(SHARED, "corpus", "harness-files");
  it("holds for real files, most of whose text is in units", { skip: statOf(corpus) === null }, () => {
    const names = [...Deno.readDirSync(corpus)].map(({ name }) => name).filter((name) => name.endsWith(".md"));
    assertEquals(names.length, 8);
    for (const name of names) {
      const text = Deno.readTextFileSync(join(corpus, name));
      const sizes = units(text).map((unit) => unit.text.length);
      assert(sizes.reduce((a, b) => a + b) > 0.8 * text.length && Math.max(...sizes) < 0.2 * text.length, name);
      fc.assert(fc.property(CHOICE, (chosen) => checkCut(text, chosen)), { seed: 3, numRuns: 8 });
    }
  });
});
