// What has to hold when any set of units is cut from a rule file.
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { deepStrictEqual, ok } from "node:assert";
import { plainText } from "../../core/base/text.ts";
import { chomp, fileLines, findBlocks, removeBlocks } from "../../core/rules/files/blocks.ts";
import { isBigTable, type Piece, pieceBlock, splitPieces } from "../../core/rules/units/split.ts";

// As the ledger does, this keeps a table split once cuts have made it small.
const byRow = (rows: readonly string[]): boolean => isBigTable(rows) || rows.some((row) => row.startsWith("| row "));
export const pieces = (text: string): Piece[] => splitPieces(text, findBlocks("a.md", text), byRow);
export const units = (text: string): Piece[] => pieces(text).filter(({ fixed }) => !fixed);
export const without = (text: string, cut: Piece[]): string =>
  removeBlocks(text, cut.map((piece) => pieceBlock(piece, "U", [])));

const markdown = new MarkdownIt({ html: true });

/** Each run of text and each fence, with the kinds of block around it, as a Markdown parser reads them. */
function leaves(text: string): string[] {
  const open: string[] = [];
  return markdown.parse(plainText(text), {}).flatMap(({ type, nesting, content }) => {
    if (nesting === 1) open.push(type);
    if (nesting === -1) open.pop();
    return nesting === 0 ? [`${open.join(" ")} ${type} ${content.trim()}`] : [];
  });
}

function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  let next = 0;
  return part.every((item) => (next = whole.indexOf(item, next) + 1) > 0);
}

export function checkCut(text: string, chosen: boolean[]): void {
  const cut = units(text).filter((_, index) => chosen[index % chosen.length]);
  const after = without(text, cut);
  const [old, now] = [fileLines(text), fileLines(after)];
  const gone = new Set(cut.map(({ line }) => line));
  const ranges = cut.flatMap(({ line, end, lead }): [number, number][] => {
    const emptied = lead && cut.filter((other) => other.lead?.line === lead.line).length === lead.items;
    return emptied ? [[line, end], [lead.line, lead.first - 1]] : [[line, end]];
  });
  const kept = old.lines.filter((_, index) => !ranges.some(([line, end]) => index + 1 >= line && index < end));
  const spoken = (lines: string[]): string[] => lines.map(chomp).filter((line) => line.trim() !== "");
  deepStrictEqual([now.bom, spoken(now.lines)], [old.bom, spoken(kept)]);
  // A file that had no final line end gets none, so only its last line may differ, and only by that.
  ok(isSubsequence(/[\r\n]$/.test(text) ? now.lines : now.lines.slice(0, -1), kept), "a line was changed");
  const shape = ({ text, headings }: Piece): object => ({ text, headings });
  deepStrictEqual(pieces(after).map(shape), pieces(text).filter(({ line }) => !gone.has(line)).map(shape));
  // To a plain parser, a tag, an import or a conflict marker runs together with the lines under it.
  if (!/^<\/?[a-z]|^@|^<{7}/m.test(plainText(text))) {
    ok(isSubsequence(leaves(after), leaves(text)), "the structure changed");
  }
}

export const CHOICE = fc.array(fc.boolean(), { minLength: 1, maxLength: 13 });
