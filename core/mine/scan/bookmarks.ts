// How far each transcript has been read, so that a scan reads only what is new.
import * as v from "valibot";
import { StateLog } from "../../base/store/state_log.ts";
import type { Entry } from "../../host/transcript/entry.ts";
import { readTranscript } from "../../host/transcript/every_host.ts";
import type { TranscriptFile } from "../../host/transcript/list.ts";
import { markOf } from "../../host/transcript/mark.ts";
import { PromptScorer, type ScoredPrompt, ScorerState } from "./scorer.ts";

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

/** They are a cache: a transcript whose bookmark is lost or damaged is read again. */
export const BOOKMARKS = new StateLog("scanned.jsonl", Bookmark, "path");

/** Reads what a transcript has gained since its bookmark: all of it, when it has been cut or replaced. */
export function readNewPrompts(
  { path, size, modified }: TranscriptFile,
  last: Bookmark | undefined,
  onPrompt: (scored: ScoredPrompt, entry: Entry) => void,
): { bookmark: Bookmark; bytes: number } {
  if (last?.size === size && last.modified === modified) return { bookmark: last, bytes: 0 };
  const from = last && last.mark === markOf(path, last.cursor.offset) ? last : undefined;
  const reader = readTranscript(path, { from: from?.cursor, outputs: false });
  const scorer = new PromptScorer(from?.memory);
  for (const entry of reader) {
    const scored = scorer.read(entry);
    if (scored) onPrompt(scored, entry);
  }
  const { cursor, skipped } = reader;
  skipped.malformed += from?.skipped.malformed ?? 0;
  skipped.oversized += from?.skipped.oversized ?? 0;
  return {
    bookmark: { path, size, modified, mark: markOf(path, cursor.offset), cursor, skipped, memory: scorer.memory },
    bytes: cursor.offset - (from?.cursor.offset ?? 0),
  };
}
