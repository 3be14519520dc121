// The client deletes transcripts after 30 days, and a quote can be checked only while its transcript exists.
import { basename, join } from "@std/path";
import * as v from "valibot";
import { isSystemError, Refusal } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import { redactFully } from "../base/secrets.ts";
import { withHost } from "../host/registry.ts";
import { hostOfTranscript } from "../host/transcript/every_host.ts";
import { markOf } from "../host/transcript/mark.ts";
import { writeAll, writeAtomic } from "../base/store/files.ts";
import { type Damage, readJsonl } from "../base/store/jsonl.ts";
import { readLines } from "../base/store/lines.ts";
import { withLock } from "../base/store/lock.ts";
import { ensureStateDir, stateDir, statOf } from "../base/store/paths.ts";
import { readEvidence } from "./evidence.ts";
import { pendingRemarks } from "./remarks.ts";
import { ARCHIVE_FOLDER, SessionIndex } from "./sessions.ts";
import { redactedLines } from "../host/transcript/read.ts";

/** How far the source has been copied, and the size that the copy then had. */
const Progress = v.object({ offset: v.number(), mark: v.string(), size: v.number() });

export interface ArchiveReport {
  folder: string;
  /** Sessions whose copy was made or grew. */
  archived: number;
  unchanged: number;
  /** Bytes written. */
  bytes: number;
  /** Cited sessions with neither a transcript nor a copy. */
  expired: string[];
  /** Why a transcript could not be copied, for each that could not. */
  failed: string[];
}

/** The copy's lines, so that none is written twice. A last one that a crash cut short is removed. */
function linesKept(copy: string): Set<string> {
  const digests = new Set<string>();
  let whole = 0;
  for (const { bytes, end, complete } of readLines(copy)) {
    if (!complete) Deno.truncateSync(copy, whole);
    else if (bytes) digests.add(sha256(bytes));
    whole = end;
  }
  return digests;
}

function extend(copy: string, source: string, progressPath: string): number {
  const [last] = readJsonl(progressPath, Progress, () => {/* The copy is then compared line by line. */});
  const resumes = last !== undefined && last.size === statOf(copy)?.size && last.mark === markOf(source, last.offset);
  const kept = resumes ? new Set() : linesKept(copy);
  let offset = resumes ? last.offset : 0;
  const file = Deno.openSync(copy, { append: true, create: true, mode: 0o600 });
  try {
    const before = file.statSync().size;
    for (const { line, end } of withHost(hostOfTranscript(source), () => redactedLines(source, offset, redactFully))) {
      if (line !== null && (kept.size === 0 || !kept.has(sha256(line)))) writeAll(file, `${line}\n`);
      offset = end;
    }
    const { size } = file.statSync();
    if (!resumes || offset !== last.offset) {
      const progress = { offset, mark: markOf(source, offset), size };
      writeAtomic(progressPath, `${JSON.stringify(progress)}\n`, { durable: false });
    }
    return size - before;
  } finally {
    file.close();
  }
}

/** Adds what the session's copy lacks of this transcript, redacted, and returns the bytes written. Nothing is dropped. */
export function archiveTranscript(source: string, session: string): number {
  if (basename(session) !== session) throw new Refusal(`"${session}" is not a session id.`);
  const folder = ensureStateDir(ARCHIVE_FOLDER);
  return withLock(folder, () => extend(join(folder, `${session}.jsonl`), source, join(folder, `${session}.progress`)));
}

/** The ids, or starts of ids, that evidence or pending remarks cite. */
export function citedSessions(damage?: Damage[]): string[] {
  return [...new Set([...readEvidence(damage), ...pendingRemarks(damage)].map(({ session }) => session))];
}

/** Archives the cited sessions, or all of them. */
export function archiveTranscripts({ all, damage }: { all?: boolean; damage?: Damage[] }): ArchiveReport {
  const [cited, index] = [citedSessions(damage), new SessionIndex()];
  const expired = cited.filter((session) => session !== "" && index.matching(session).length === 0);
  const folder = join(stateDir(), ARCHIVE_FOLDER);
  const report: ArchiveReport = { folder, archived: 0, unchanged: 0, bytes: 0, expired, failed: [] };
  const wanted = all ? index.files : cited.flatMap((prefix) => index.matching(prefix));
  for (const { path, session } of new Set(wanted.filter(({ live }) => live))) {
    try {
      const bytes = archiveTranscript(path, session);
      report[bytes > 0 ? "archived" : "unchanged"]++;
      report.bytes += bytes;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      report.failed.push(error.message);
    }
  }
  return report;
}
