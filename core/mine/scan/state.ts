// What scans leave behind besides remarks: a tally of every prompt, and how far each transcript has been read.
import { join } from "@std/path";
import * as v from "valibot";
import { writeAtomic } from "../../base/store/files.ts";
import { appendJsonl, type Damage, readJsonl } from "../../base/store/jsonl.ts";
import { withLock } from "../../base/store/lock.ts";
import { ensureStateDir, stateDir } from "../../base/store/paths.ts";
import { ScorerState } from "./scorer.ts";

const TALLIES = "prompts.jsonl";
const BOOKMARKS = "scanned.jsonl";

/** A prompt without its words. It outlives its transcript, so that rates can be compared over months. */
const Tally = v.object({
  id: v.string(),
  at: v.string(),
  project: v.string(),
  candidate: v.boolean(),
  unread: v.optional(v.boolean()),
});
export type Tally = v.InferOutput<typeof Tally>;

const offset = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const Bookmark = v.object({
  path: v.string(),
  size: v.number(),
  modified: v.number(),
  mark: v.string(),
  cursor: v.object({
    offset,
    queued: v.array(v.object({ offset, taken: v.boolean() })),
    state: v.optional(v.record(v.string(), v.string())),
  }),
  skipped: v.object({ malformed: v.number(), oversized: v.number(), torn: v.number() }),
  memory: ScorerState,
});
export type Bookmark = v.InferOutput<typeof Bookmark>;

/** By id. */
export function readTallies(onDamage: (damage: Damage) => void): Map<string, Tally> {
  return new Map(Array.from(readJsonl(join(stateDir(), TALLIES), Tally, onDamage), (row) => [row.id, row]));
}

export function appendTallies(rows: readonly Tally[]): void {
  appendJsonl(join(ensureStateDir(), TALLIES), rows);
}

/** By path. They are a cache: a transcript whose bookmark is lost is read again. */
export function readBookmarks(): Map<string, Bookmark> {
  const rows = readJsonl(join(stateDir(), BOOKMARKS), Bookmark, () => {/* The next scan writes a new one. */});
  return new Map(Array.from(rows, (row) => [row.path, row]));
}

export function writeBookmarks(rows: Iterable<Bookmark>): void {
  const text = Array.from(rows, (row) => `${JSON.stringify(row)}\n`).join("");
  writeAtomic(join(ensureStateDir(), BOOKMARKS), text, { durable: false });
}

/** Runs while no other scan does. */
export function withScanLock<T>(work: () => T): T {
  return withLock(join(ensureStateDir(), BOOKMARKS), work);
}
