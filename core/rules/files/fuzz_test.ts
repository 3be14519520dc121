import { assert, assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { splitPieces } from "../units/split.ts";
import { blockSource, fileLines, findBlocks, removeBlocks } from "./blocks.ts";

const PIECES = [
  ...["<!-- trimwrit: R1 case 1, 2026-03-01: x -->\n", "# trimwrit: R2 case 2+3\n", "<!-- /trimwrit -->\n"],
  ...["trimwrit: R3 case ", "<!--", "-->", "/trimwrit", ", 2026-03-01:", "+", "Never guess.", "Rules:", "@a.md"],
  ...["\n", "\n", "\n\n", "\r\n", "\r", "\uFEFF", "\0", "\t", "    ", "`", "```", "~~~", "# ", "---", "- ", "1. "],
  ...["> ", "| a |", "|-|", "<div>", "[a]: b"],
];
const SOUP = fc.array(fc.oneof(...Array(9).fill(fc.constantFrom(...PIECES)), fc.string()), { size: "medium" })
  .map((pieces) => pieces.join(""));

function assertInOrder(spans, text) {
  let last = 0;
  for (const [start, end] of spans) {
    assert(last < start && start <= end, `lines ${start} to ${end} follow line ${last}`);
    last = end;
  }
  assert(last <= fileLines(text).lines.length);
}

it("any text gives blocks that do not overlap, and cutting them loses no other words", () => {
  const words = (text) => text.replace(/\s/g, "");
  fc.assert(
    fc.property(SOUP, fc.constantFrom("a.md", "a.txt"), (text, path) => {
      const blocks = findBlocks(path, text);
      assertInOrder(blocks.map(({ line, end }) => [line, end]), text);
      const cut = words(blocks.map((block) => blockSource(text, block)).join(""));
      assertEquals(words(removeBlocks(text, blocks)).length, words(text).length - cut.length);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it("any text gives units that do not overlap, and none that may be cut holds a marker", () => {
  fc.assert(
    fc.property(SOUP, (text) => {
      const blocks = findBlocks("a.md", text);
      const pieces = splitPieces(text, blocks);
      assertInOrder(pieces.map(({ line, end }) => [line, end]), text);
      for (const { line: start, end } of pieces.filter(({ fixed }) => !fixed)) {
        assertEquals(blocks.filter(({ line }) => start <= line && line <= end), []);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
