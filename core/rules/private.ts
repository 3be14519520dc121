// A team commits the ledger. Removed words that it must not see are kept in the state folder, and the line says so.
import { basename, join } from "@std/path";
import * as v from "valibot";
import { sha256 } from "../base/hash.ts";
import { redact } from "../base/redact.ts";
import { WORDS, type Words } from "../ledger/rows.ts";
import { readExact, writeAtomic } from "../store/files.ts";
import { ensureStateDir, isInside, realPath, stateDir } from "../store/paths.ts";
import type { Root } from "../store/root.ts";

const FOLDER = "removed";

export function isLocalName(path: string): boolean {
  return /\.local\.\w+$/i.test(basename(path));
}

/** Whether the file is one person's: named like CLAUDE.local.md, or outside the root. */
export function isPrivateFile(root: Root, path: string): boolean {
  const real = realPath(path);
  return [path, real].some(isLocalName) || !isInside(realPath(root.dir), real);
}

/** Hashed, since the uid of a cloned line could be any text, a path included. */
function shelfPath(uid: string): string {
  return join(stateDir(), FOLDER, `${sha256(uid).slice(0, 32)}.json`);
}

/** What the line `uid` may hold of an edit to a hand-written file: its words, or only a note that they are private. */
export function shelve(
  root: Root,
  path: string,
  uid: string,
  words: Words,
  isPrivate: boolean = isPrivateFile(root, path),
): Words & { private?: true } {
  const changed = words.stretches?.flatMap(({ lines = [], swaps = [] }) => [...lines, ...swaps.map(({ to }) => to)]);
  const hasSecret = [words.text, words.lead, words.undo?.insert, changed?.join("\n")]
    .some((text) => text && redact(text) !== text);
  if (!hasSecret && !isPrivate) return words;
  ensureStateDir(FOLDER);
  writeAtomic(shelfPath(uid), JSON.stringify(words));
  return { private: true };
}

/** The line with its private words, where this machine has them. */
export function unshelve<Line extends { uid: string; private?: boolean }>(line: Line): Line {
  const text = line.private ? readExact(shelfPath(line.uid)) : null;
  if (text === null) return line;
  try {
    return { ...line, ...v.parse(WORDS, JSON.parse(text)) };
  } catch {
    return line;
  }
}
