import { sha256 } from "../base/hash.ts";
import { splitLines } from "../base/text.ts";
import type { Undo } from "./ledger/rows.ts";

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
