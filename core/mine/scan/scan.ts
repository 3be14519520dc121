import * as v from "valibot";
import { isSystemError } from "../../base/errors.ts";
import { memoized } from "../../base/memo.ts";
import { writeAtomic } from "../../base/store/files.ts";
import { StateLog } from "../../base/store/state_log.ts";
import { everyTranscript } from "../../host/transcript/every_host.ts";
import { transcriptAt, type TranscriptFile } from "../../host/transcript/list.ts";
import type { Skipped } from "../../host/transcript/read.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { type Remark, REMARKS } from "../remarks.ts";
import { projectAt } from "../sessions.ts";
import { type Bookmark, BOOKMARKS, readNewPrompts } from "./bookmarks.ts";
import { isCandidate } from "./detect.ts";

/** A prompt without its words. It outlives its transcript, so that rates can be compared over months. */
const Tally = v.object({
  id: v.string(),
  at: v.string(),
  project: v.string(),
  candidate: v.boolean(),
  unread: v.optional(v.boolean()),
});
export type Tally = v.InferOutput<typeof Tally>;

const TALLIES = new StateLog("prompts.jsonl", Tally, "id");

interface ScanOptions {
  /** False only counts: nothing is written, not even the state folder. */
  write?: boolean;
  /** Reads this transcript and no other. */
  only?: string;
  /** Takes the lines of the tallies that could not be read. */
  damage?: Damage[];
}

interface ScanReport {
  transcripts: number;
  /** All that the user has said, in this scan and earlier ones. */
  prompts: number;
  /** The prompts that may be corrections. */
  candidates: number;
  /** The prompts in a language that the scan cannot read. They are stored too, for a model to judge. */
  unread: number;
  /** The remarks that no earlier scan had found. */
  added: number;
  bytesRead: number;
  /** Lines of these transcripts that could not be read, whichever scan met them. */
  skipped: Skipped;
  /** Why a transcript could not be opened or understood, for each that could not. */
  unreadable: string[];
  /** One for each of `prompts`. */
  tallies: Tally[];
}

/** It writes only when it is given the locked file of the bookmarks. */
function scan({ only, damage }: ScanOptions, bookmarksPath?: string): ScanReport {
  const [earlier, known] = [BOOKMARKS.read(), TALLIES.read(damage)];
  const knownBefore = known.size;
  const projectOf = memoized(projectAt);
  const bookmarks = new Map<string, Bookmark>(only === undefined ? [] : earlier);
  const remarks: Remark[] = [];
  const unreadable: string[] = [];
  const files: TranscriptFile[] = only === undefined
    ? everyTranscript({}, (reason) => unreadable.push(reason))
    : transcriptAt(only);
  const skipped = { malformed: 0, oversized: 0, torn: 0 };
  let bytesRead = 0;
  for (const file of files) {
    const fault = file.unknown ? `${file.path} is in no format that trimwrit knows` : file.authorsFault;
    if (fault) {
      if (!unreadable.includes(fault)) unreadable.push(fault);
      continue;
    }
    try {
      // With no tallies, what the bookmarks say has been counted has not.
      const last = knownBefore > 0 ? earlier.get(file.path) : undefined;
      const { bookmark, bytes } = readNewPrompts(file, last, (scored, { uuid, time, cwd }) => {
        const { id, words, kind, score, signals } = scored;
        if (known.has(id)) return;
        const { id: project, name: project_name } = projectOf(cwd);
        const at = time || new Date(file.modified).toISOString();
        known.set(id, { id, at, project, candidate: isCandidate(scored), ...(kind === "unread" && { unread: true }) });
        if (kind === "other") return;
        remarks.push({ id, session: file.session, uuid, at, project, project_name, score, signals, ...words() });
      });
      bookmarks.set(file.path, bookmark);
      bytesRead += bytes;
      for (const kind of ["malformed", "oversized", "torn"] as const) skipped[kind] += bookmark.skipped[kind];
    } catch (error) {
      if (!isSystemError(error)) throw error;
      unreadable.push(error.message);
    }
  }
  const tallies = [...known.values()];
  let added = remarks.length;
  if (bookmarksPath) {
    // In this order, a scan that is cut short is made good by the next.
    added = REMARKS.appendNew(remarks);
    TALLIES.append(tallies.slice(knownBefore));
    const lines = Array.from(bookmarks.values(), (row) => `${JSON.stringify(row)}\n`);
    writeAtomic(bookmarksPath, lines.join(""), { durable: false });
  }
  const candidates = tallies.filter((one) => one.candidate).length;
  const unread = tallies.filter((one) => one.unread).length;
  const counts = { transcripts: files.length, prompts: tallies.length, candidates, unread, added, bytesRead };
  return { ...counts, skipped, unreadable, tallies };
}

/** Finds what the user has said since the last scan, and stores what may be a correction as remarks. */
export function scanTranscripts({ write = true, ...options }: ScanOptions = {}): ScanReport {
  return write ? BOOKMARKS.withLock((path) => scan(options, path)) : scan(options);
}
