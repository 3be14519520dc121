import { isSystemError } from "../../base/errors.ts";
import { everyTranscript } from "../../host/transcript/every_host.ts";
import { transcriptAt, type TranscriptFile } from "../../host/transcript/list.ts";
import type { Skipped } from "../../host/transcript/read.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { appendRemarks, type Remark } from "../remarks.ts";
import { isCandidate } from "./detect.ts";
import { projectFinder, readOn } from "./session.ts";
import {
  appendTallies,
  type Bookmark,
  readBookmarks,
  readTallies,
  type Tally,
  withScanLock,
  writeBookmarks,
} from "./state.ts";

interface ScanOptions {
  /** False only counts: nothing is written, not even the state folder. */
  write?: boolean;
  /** Reads this transcript and no other. */
  only?: string;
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
  damage: Damage[];
  /** One for each of `prompts`. */
  tallies: Tally[];
}

interface Findings {
  report: ScanReport;
  remarks: Remark[];
  fresh: Tally[];
  bookmarks: Map<string, Bookmark>;
}

function search(only: string | undefined, earlier: ReadonlyMap<string, Bookmark>): Findings {
  const damage: Damage[] = [];
  const known = readTallies((line) => damage.push(line));
  const knownBefore = known.size;
  const projectAt = projectFinder();
  const bookmarks = new Map<string, Bookmark>();
  const remarks: Remark[] = [];
  const unreadable: string[] = [];
  const files: TranscriptFile[] = only === undefined
    ? everyTranscript({}, (reason) => unreadable.push(reason))
    : transcriptAt(only);
  const skipped = { malformed: 0, oversized: 0, torn: 0 };
  let bytesRead = 0;
  for (const file of files) {
    if (file.unknown) {
      unreadable.push(`${file.path} is in no format that trimwrit knows`);
      continue;
    }
    try {
      // With no tallies, what the bookmarks say has been counted has not.
      const last = knownBefore > 0 ? earlier.get(file.path) : undefined;
      const { bookmark, bytes } = readOn(file, last, ({ id, words, kind, score, signals }, { uuid, time, cwd }) => {
        if (known.has(id)) return;
        const { id: project, name: project_name } = projectAt(cwd);
        const at = time || new Date(file.modified).toISOString();
        const candidate = isCandidate({ kind });
        known.set(id, { id, at, project, candidate, ...(kind === "unread" && { unread: true }) });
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
  const candidates = tallies.filter(({ candidate }) => candidate).length;
  const counts = { transcripts: files.length, prompts: tallies.length, candidates, added: remarks.length, bytesRead };
  const report = {
    ...counts,
    unread: tallies.filter(({ unread }) => unread).length,
    skipped,
    unreadable,
    damage,
    tallies,
  };
  return { report, remarks, fresh: tallies.slice(knownBefore), bookmarks };
}

/** Finds what the user has said since the last scan, and stores what may be a correction as remarks. */
export function scanTranscripts({ write = true, only }: ScanOptions = {}): ScanReport {
  if (!write) return search(only, readBookmarks()).report;
  return withScanLock(() => {
    const earlier = readBookmarks();
    const { report, remarks, fresh, bookmarks } = search(only, earlier);
    // In this order, a scan that is cut short is made good by the next.
    const added = appendRemarks(remarks);
    appendTallies(fresh);
    writeBookmarks((only === undefined ? bookmarks : new Map([...earlier, ...bookmarks])).values());
    return { ...report, added };
  });
}
