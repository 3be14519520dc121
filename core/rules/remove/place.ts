// Finds a removed block's place again in a file that has been edited since, by what stood next to it.
import { sha256 } from "../../base/hash.ts";
import type { Place } from "../ledger/rows.ts";
import { appendBlock, type Block, chomp, fileLines, findBlocks, fitted, isBlank, lineEndOf } from "../files/blocks.ts";

const NEIGHBOURS = 3;
/** Or a row of a table. */
const LIST_ITEM = /^(?:[-*+|]|\d+[.)])\s/;

/** A block, or any other line that is not blank. `start` and `end` slice the file's lines. */
interface Neighbour {
  name: string;
  start: number;
  end: number;
}

/** Hashed, so that words from a private file do not end up in a ledger that a team commits. */
function keyOf({ name }: Neighbour): string {
  return sha256(name).slice(0, 12);
}

/** `known` is a block whose extent the ledger has settled, which the markers alone may get wrong. */
function neighboursIn(path: string, exactText: string, known?: Block): Neighbour[] {
  const { lines } = fileLines(exactText);
  const blocks = new Map(findBlocks(path, exactText).map((block) => [block.line - 1, block]));
  if (known && !known.unit) blocks.set(known.line - 1, known);
  const found: Neighbour[] = [];
  for (let start = 0; start < lines.length;) {
    const block = blocks.get(start);
    const end = block?.end ?? start + 1;
    if (!isBlank(lines[start])) found.push({ name: block ? `\n${block.rule}` : lines[start]!.trim(), start, end });
    start = end;
  }
  return found;
}

/** Describes where a block of the file stands. */
export function placeOf(path: string, exactText: string, block: Block): Place {
  const all = neighboursIn(path, exactText, block);
  const above = all.filter(({ end }) => end < block.line).slice(-NEIGHBOURS).reverse();
  const below = all.filter(({ start }) => start >= block.end).slice(0, NEIGHBOURS);
  return {
    line: block.line,
    above: above.map(keyOf),
    below: below.map(keyOf),
    blank_above: block.line - 1 - (above[0]?.end ?? 0),
    blank_below: (below[0]?.start ?? block.end) - block.end,
  };
}

/** The index of the neighbour that the block goes before, or null when no neighbour is left to go by. */
function findGap(
  all: readonly Neighbour[],
  keys: readonly string[],
  place: Place,
  fitsBefore: (gap: number) => boolean,
): number | null {
  const splitsParagraph = (gap: number): boolean =>
    gap > 0 && all[gap - 1]!.end === all[gap]?.start && !fitsBefore(gap) &&
    (keys[gap - 1] !== place.above[0] || keys[gap] !== place.below[0]);
  for (let distance = 0; distance < NEIGHBOURS; distance++) {
    for (const [key, step] of [[place.above[distance], 1], [place.below[distance], -1]] as const) {
      const index = key === undefined ? -1 : keys.indexOf(key);
      if (index === -1 || index !== keys.lastIndexOf(key!)) continue;
      let gap = step === 1 ? index + 1 : index;
      while (splitsParagraph(gap)) gap += step;
      return gap;
    }
  }
  return null;
}

/** The text with the block back beside its old neighbours, or null when they are gone. */
export function insertAtPlace(path: string, exactText: string, source: string, place: Place): string | null {
  const all = neighboursIn(path, exactText);
  const keys = all.map(keyOf);
  const { bom, lines } = fileLines(exactText);
  // A list item goes between two others, where anything else needs blank lines around it.
  const joinsList = (gap: number): boolean =>
    LIST_ITEM.test(source) && all[gap] !== undefined && LIST_ITEM.test(lines[all[gap].start]!);
  const gap = findGap(all, keys, place, joinsList);
  if (gap === null) return null;
  const [from, to] = [all[gap - 1]?.end ?? 0, all[gap]?.start ?? lines.length];
  if (from > 0 && chomp(lines[from - 1]!) === lines[from - 1]) return appendBlock(exactText, source);

  const end = lineEndOf(exactText);
  const wanted = (blanks: number, same: boolean): number =>
    Math.min(same || (from === to && joinsList(gap)) ? blanks : Math.max(blanks, 1), 10);
  const above = gap === 0 && place.above.length > 0 ? 0 : wanted(place.blank_above, keys[gap - 1] === place.above[0]);
  const below = gap === all.length ? 0 : wanted(place.blank_below, keys[gap] === place.below[0]);
  // The blank lines that are there serve first.
  const usedAbove = Math.min(above, to - from);
  const missingBelow = Math.max(0, below - (to - from - usedAbove));
  const block = end.repeat(above - usedAbove) + fitted(exactText, source) + end.repeat(1 + missingBelow);
  return bom + lines.toSpliced(from + usedAbove, 0, block).join("");
}
