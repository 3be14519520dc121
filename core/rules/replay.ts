// Puts a block back exactly, in a file that nothing but removals and restores has touched since. The edits are taken
// back one by one to the file as it was before them, and the blocks that stay removed are then cut from that.
import type { Undo } from "../ledger/rows.ts";
import { type Block, fileLines, findBlocks, removeBlocks } from "./blocks.ts";
import { applyUndo } from "./undo.ts";

/** A removal, which has the block's `text`, or a restore, which names the removal that it `restores`. */
export interface Edit {
  uid: string;
  undo: Undo;
  text?: string;
  restores?: string;
}

function rewind(exactText: string, edits: readonly Edit[]): { base: string; undone: Edit[] } {
  const undone: Edit[] = [];
  let base = exactText;
  for (const edit of edits.toReversed()) {
    const before = applyUndo(base, edit.undo);
    if (before === null) break;
    base = before;
    undone.push(edit);
  }
  return { base, undone };
}

function words(text: string): string {
  return text.replace(/\s+/g, "");
}

/** The text with one removal taken back, given the file's edits in order. Null when something else changed it. */
export function replayWithout(path: string, exactText: string, edits: readonly Edit[], removal: string): string | null {
  const { base, undone } = rewind(exactText, edits);
  const restored = new Set(undone.map(({ restores }) => restores));
  const { lines } = fileLines(base);
  const wordsOf = ({ line, endLine }: Block): string => words(lines.slice(line - 1, endLine).join(""));
  const candidates = Map.groupBy(findBlocks(path, base), wordsOf);
  const cut = new Map<string, Block>();
  for (const { uid, text } of undone) {
    const copies = text === undefined ? [] : candidates.get(words(text)) ?? [];
    // Identical copies were cut from the bottom up, so a restored one uses up the topmost.
    const block = !restored.has(uid) || copies.length > 1 ? copies.shift() : undefined;
    if (block && !restored.has(uid)) cut.set(uid, block);
  }
  // Cutting them all must give today's words, or the result would differ from the file by more than this block.
  if (!cut.has(removal) || words(removeBlocks(base, [...cut.values()])) !== words(exactText)) return null;
  cut.delete(removal);
  return removeBlocks(base, [...cut.values()]);
}
