// Puts a block back exactly, in a file that nothing but removals and restores has touched since. The edits are taken
// back one by one to the file as it was before them, and the blocks that stay removed are then cut from that.
import { getOrMake } from "../../base/memo.ts";
import type { Undo } from "../ledger/rows.ts";
import { pieceBlock, splitPieces } from "../units/split.ts";
import { type Block, fileLines, findBlocks, removeBlocks } from "../files/blocks.ts";
import { sha256 } from "../../base/hash.ts";
import { splitLines } from "../../base/text.ts";

/** A removal, which has the block's `text`, or a restore, which names the removal that it `restores`. */
export interface RecordedEdit {
  uid: string;
  undo: Undo;
  text?: string;
  restores?: string;
}

/** An edit, and the text that it left. */
type Undone = RecordedEdit & { left: string };

/** The edits that can be taken back, oldest first, and the text before them. */
function rewind(exactText: string, edits: readonly RecordedEdit[]): { base: string; undone: Undone[] } {
  const undone: Undone[] = [];
  let base = exactText;
  for (const edit of edits.toReversed()) {
    const before = applyUndo(base, edit.undo);
    if (before === null) break;
    undone.push({ ...edit, left: base });
    base = before;
  }
  return { base, undone: undone.reverse() };
}

function words(text: string): string {
  return text.replace(/\s+/g, "");
}

/** All that can have been cut. A fixed piece counts, since it becomes a unit once its neighbours have gone. */
function blocksOf(path: string, exactText: string): Block[] {
  const markers = findBlocks(path, exactText);
  return [...markers, ...splitPieces(exactText, markers, () => true).map((piece) => pieceBlock(piece, "", []))];
}

/** Where a removed text stands that is no piece: a small table, or one item of what is now a single unit. */
function linesReading(lines: readonly string[], text: string): Block[] {
  const wanted = fileLines(text).lines;
  return lines.flatMap((_, at) =>
    wanted.every((line, offset) => line === lines[at + offset])
      ? pieceBlock({ line: at + 1, end: at + wanted.length, text, lead: null, headings: [] }, "", [])
      : []
  );
}

/** The text with one removal taken back, given the file's edits in order. Null when something else changed it. */
export function replayWithout(
  path: string,
  exactText: string,
  edits: readonly RecordedEdit[],
  removal: string,
): string | null {
  const { base, undone } = rewind(exactText, edits);
  const { lines } = fileLines(base);
  const wordsOf = ({ line, end }: Block): string => words(lines.slice(line - 1, end).join(""));
  const candidates = Map.groupBy(blocksOf(path, base), wordsOf);
  const cut = new Map<string, Block>();
  const leaves = (text: string, ...more: Block[]): boolean =>
    words(removeBlocks(base, [...cut.values(), ...more])) === words(text);
  for (const { uid, text, restores, left } of undone) {
    if (restores !== undefined) cut.delete(restores);
    if (text === undefined) continue;
    const gone = new Set(cut.values());
    const copies = getOrMake(candidates, words(text), () => linesReading(lines, text)).filter((block) =>
      !gone.has(block)
    );
    const block = copies.length > 1 ? copies.findLast((copy) => leaves(left, copy)) : copies[0];
    if (block) cut.set(uid, block);
  }
  // Cutting them all must give today's words, or the result would differ from the file by more than this block.
  if (!cut.has(removal) || !leaves(exactText)) return null;
  cut.delete(removal);
  return removeBlocks(base, [...cut.values()]);
}

/** What turns `after` back into `before`, small enough to keep in the ledger. */
export function undoOf(before: string, after: string): Undo {
  const [old, now] = [splitLines(before), splitLines(after)];
  const most = Math.min(old.length, now.length);
  let head = 0;
  while (head < most && old[head] === now[head]) head++;
  let tail = 0;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const insert = old.slice(head, old.length - tail).join("");
  return { sha256: sha256(after), line: head + 1, remove: now.length - head - tail, insert };
}

/** The text before the edit, or null when this is not the text that the edit left. */
export function applyUndo(text: string, undo: Undo): string | null {
  if (sha256(text) !== undo.sha256) return null;
  return splitLines(text).toSpliced(undo.line - 1, undo.remove, undo.insert).join("");
}
