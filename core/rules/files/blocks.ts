import { headingOf, type LineKind, lineKinds } from "../../base/markdown.ts";
import { lastOfEach } from "../../base/memo.ts";
import { plainText, splitLines } from "../../base/text.ts";
import { isEndMarker, isMarkdown, type Marker, parseMarker } from "./markers.ts";
import type { Lines } from "../lint/finding.ts";

/** The lead-in of a list of rules: its first line, the first item's line, and how many items share it. */
export interface Lead {
  line: number;
  first: number;
  items: number;
}

/** A marker and the rule under it, or a hand-written unit. Its lines include the markers. */
export interface Block extends Marker, Lines {
  /** The rule's words, with LF and without markers. */
  text: string;
  /** Set for a hand-written unit, which has no markers. */
  unit?: { lead: Lead | null; headings?: string[] };
}

const BOM = "\uFEFF";

/** Parts a file into its byte order mark, if any, and lines that keep their line ends. */
export function fileLines(exactText: string): { bom: string; lines: string[] } {
  const bom = exactText.startsWith(BOM) ? BOM : "";
  return { bom, lines: splitLines(exactText.slice(bom.length)) };
}

export function isBlank(line: string | undefined): boolean {
  return line?.trim() === "";
}

/** The line without its line end. */
export function chomp(line: string): string {
  return line.replace(/(?:\r\n|\r|\n)$/, "");
}

/** Whether a block with no end marker stops before this line. It never stops inside a fence that closes. */
function endsOpenBlock(path: string, line: string, kind: LineKind | undefined): boolean {
  return kind !== "code" && (isBlank(line) || (isMarkdown(path) && headingOf(line) !== null));
}

/** The blocks of a file, in order. Markers in code fences are text. `path` only gives the file's type. */
export function findBlocks(path: string, exactText: string): Block[] {
  const lines = plainText(exactText).split("\n");
  const kinds = lineKinds(lines);
  const starts = lines.flatMap((line, index) => {
    const found = kinds[index] === "prose" && parseMarker(line);
    return found ? [{ index, ...found }] : [];
  });
  return starts.map(({ index, marker, words }, position) => {
    const first = index + 1;
    const below = lines.slice(first, starts[position + 1]?.index);
    const closer = below.findIndex((line, at) => kinds[first + at] === "prose" && isEndMarker(line));
    const stop = closer !== -1 ? closer : below.findIndex((line, at) => endsOpenBlock(path, line, kinds[first + at]));
    const body = stop === -1 ? below : below.slice(0, stop);
    const text = [...words ? [words] : [], ...body].join("\n");
    return { ...marker, line: first, end: first + body.length + (closer === -1 ? 0 : 1), text };
  });
}

/** A block's exact text, markers and line ends included. */
export function blockSource(exactText: string, block: Block): string {
  return fileLines(exactText).lines.slice(block.line - 1, block.end).join("");
}

/**
 * The block with all of its paragraphs, when it has lost its end marker but `words` still stand under its marker.
 * Keeping both sides of a git conflict does that: two added rules share the line, and git writes it once.
 */
function wholeBlock(exactText: string, block: Block, words: string): Block {
  if (!words.startsWith(`${block.text}\n`)) return block;
  const end = block.line + words.split("\n").length;
  const inFile = fileLines(exactText).lines.slice(block.line, end).map(chomp).join("\n");
  return inFile === words ? { ...block, end, text: words } : block;
}

/** The block up to its first break. With no words on record, an end marker further down may be that of another. */
function openBlock(path: string, exactText: string, block: Block): Block {
  const lines = fileLines(exactText).lines.slice(block.line - 1, block.end).map(chomp);
  const kinds = lineKinds(lines);
  const stop = lines.findIndex((line, at) => at > 0 && endsOpenBlock(path, line, kinds[at]));
  if (stop === -1) return block;
  const beside = parseMarker(lines[0]!)?.words;
  const text = [...beside ? [beside] : [], ...lines.slice(1, stop)].join("\n");
  return { ...block, end: block.line + stop - 1, text };
}

/** How far a rule's block really goes, given the words that the ledger recorded: null when it has none. */
export function recordedBlock(file: { path: string; text: string }, block: Block, words: string | null): Block {
  return words === null ? openBlock(file.path, file.text, block) : wholeBlock(file.text, block, words);
}

/** The lines that go with a block: the gap that was added for it, unless it alone keeps two paragraphs apart. */
function cutRange(lines: readonly string[], block: Block): [start: number, end: number] {
  const start = block.line - 1;
  let end = block.end;
  const blankAbove = isBlank(lines[start - 1]);
  if (end === lines.length) return [blankAbove ? start - 1 : start, end];
  if (!isBlank(lines[end]) || (start > 0 && !blankAbove)) return [start, end];
  // On the first line, a horizontal rule would open front matter.
  if (block.unit && start === 0 && lines[end + 1]?.startsWith("---")) return [start, end];
  if (block.unit || isEndMarker(lines[end - 1]!)) return start === 0 ? [start, end + 1] : [start - 1, end];
  // A block with no end marker is ended by the blank lines below it, which go with it.
  while (isBlank(lines[end])) end++;
  return [start, end];
}

/** Each block once, from the bottom up. Where a whole list goes, its first item takes the lead-in along. */
function inCuttingOrder(blocks: readonly Block[]): Block[] {
  const distinct = lastOfEach(blocks, (block) => block.line).sort((a, b) => b.line - a.line);
  const lists = Map.groupBy(distinct, ({ unit }) => unit?.lead?.line);
  return distinct.map((block) => {
    const lead = block.unit?.lead;
    const emptied = lead && block.line === lead.first && lists.get(lead.line)!.length === lead.items;
    return emptied ? { ...block, line: lead.line } : block;
  });
}

/**
 * The text without these blocks of it, and without a lead-in that they leave with no item. Every other byte stays, and
 * it undoes `appendBlock` exactly.
 */
export function removeBlocks(exactText: string, blocks: readonly Block[]): string {
  const { bom, lines } = fileLines(exactText);
  for (const block of inCuttingOrder(blocks)) {
    const [start, end] = cutRange(lines, block);
    const last = lines.splice(start, end - start).at(-1) ?? "";
    // A file that had no final line end gets none.
    if (start > 0 && chomp(last) === last) lines[start - 1] = chomp(lines[start - 1]!);
  }
  return bom + lines.join("");
}

/** Whether an item of a marker's case list names the case: by its whole name, or the part before the first hyphen. */
export function cites(item: string, caseName: string): boolean {
  return item === caseName || item === caseName.split("-", 1)[0];
}

/** The line end that the file uses. */
export function lineEndOf(exactText: string): string {
  return /\r\n|\r|\n/.exec(exactText)?.[0] ?? "\n";
}

/** A block's text with the line ends of the file that it is going into, and none after its last line. */
export function fitted(exactText: string, source: string): string {
  return chomp(plainText(source)).replaceAll("\n", lineEndOf(exactText));
}

/** Adds a block at the end, after one blank line. A file with no final line end stays so, which lets a cut undo it. */
export function appendBlock(exactText: string, source: string): string {
  const [end, block] = [lineEndOf(exactText), fitted(exactText, source)];
  if (plainText(exactText) === "") return exactText + block + end;
  const last = /(?:\r\n|\r|\n)$/.exec(exactText)?.[0];
  return last ? exactText + last + block + end : exactText + end + end + block;
}

/** Puts a block in the place of another. */
export function replaceBlock(exactText: string, old: Block, source: string): string {
  return replaceExactly(exactText, old, fitted(exactText, source));
}

/** As `replaceBlock`, for text that keeps its own line ends, and has none after its last line. */
export function replaceExactly(exactText: string, old: Block, text: string): string {
  const { bom, lines } = fileLines(exactText);
  const last = lines[old.end - 1]!;
  const block = text + last.slice(chomp(last).length);
  return bom + lines.toSpliced(old.line - 1, old.end - old.line + 1, block).join("");
}
