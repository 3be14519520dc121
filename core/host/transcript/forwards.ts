// Reading a file of records from an offset on, for any host.
import { join } from "@std/path";
import { ifReachable } from "../../base/errors.ts";
import { redact } from "../../base/redact.ts";
import { readLines } from "../../base/store/lines.ts";
import { statOf } from "../../base/store/paths.ts";
import type { Entry } from "./entry.ts";
import type { Cursor, Reading, Skipped, TranscriptFile } from "./format.ts";
import { firstRecord, type Follower, type Parsed, type RawRecord } from "./records.ts";

export function pathsIn(folder: string): string[] {
  return statOf(folder)?.isDirectory ? [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name)) : [];
}

export function fileAt(path: string, session: string, agentId: string): TranscriptFile[] {
  const info = statOf(path);
  return info?.isFile ? [{ path, session, agentId, size: info.size, modified: info.mtime?.getTime() ?? 0 }] : [];
}

/** For a host whose first record says whose the file is. `whose` gives null for a record that it does not know. */
export function fileByHeader(
  path: string,
  whose: (header: RawRecord) => { session: string; agentId: string } | null,
): TranscriptFile[] {
  // A file that cannot be opened is listed all the same, so that its reader says why.
  const header = ifReachable(() => ({ record: path.endsWith(".jsonl") ? firstRecord(path) : {} }));
  if (!header) return fileAt(path, "", "");
  if (!header.record) return [];
  const owner = whose(header.record);
  if (owner) return fileAt(path, owner.session, owner.agentId);
  return fileAt(path, "", "").map((file) => ({ ...file, unknown: true }));
}

export class RecordReader implements Reading {
  readonly skipped: Skipped = { malformed: 0, oversized: 0, torn: 0 };
  readonly #follower: Follower;
  readonly #parse: (bytes: Uint8Array) => Parsed;
  #offset: number;

  constructor(
    readonly path: string,
    from: Cursor | undefined,
    parse: (bytes: Uint8Array) => Parsed,
    follow: (from?: Cursor) => Follower,
  ) {
    const start = from && from.offset <= (statOf(path)?.size ?? 0) ? from : undefined;
    this.#offset = start?.offset ?? 0;
    this.#parse = parse;
    this.#follower = follow(start);
  }

  get cursor(): Cursor {
    return { offset: this.#offset, ...this.#follower.memory };
  }

  *[Symbol.iterator](): Generator<Entry> {
    for (const { bytes, end, complete } of readLines(this.path, this.#offset)) {
      const record = bytes === null ? "oversized" : this.#parse(bytes);
      // A last line with no end is taken only when it parses, which shows that it is whole.
      if (!complete && typeof record === "string") {
        if (record !== "unneeded") this.skipped[record === "malformed" ? "torn" : record]++;
        return;
      }
      const start = this.#offset;
      this.#offset = end;
      if (typeof record !== "string") {
        const entries = this.#follower.take(record, start);
        if (entries === null) this.skipped.malformed++;
        else yield* entries;
      } else if (record !== "unneeded") this.skipped[record]++;
    }
  }
}

/** Records are found and joined by these, which may well look random. */
const NAMING_KEY = /(?:^|_)id$|I[dD]$|[uU]uid$|^(?:cwd|type|role|timestamp|version)$/;
const TELLING_KEY = /pass|secret|token|key|authorization/i;

/** In `{"password": "..."}` only the key shows that the value is a secret. */
function redactField(key: string, value: unknown, hide: (text: string) => string): unknown {
  if (typeof value !== "string") return value;
  const text = NAMING_KEY.test(key) ? redact(value) : hide(value);
  if (!TELLING_KEY.test(key)) return text;
  const pair = `${key}: "${text}"`;
  return hide(pair) === pair ? text : "[redacted]";
}

/**
 * The records that `parse` gives from an offset on, each as one redacted line, with the offset after it. Copies of
 * requests and damaged lines are left out.
 */
export function* redactedRecords(
  path: string,
  from: number,
  hide: (text: string) => string,
  parse: (bytes: Uint8Array) => Parsed,
): Generator<{ line: string | null; end: number }> {
  for (const { bytes, end, complete } of readLines(path, from)) {
    const record = bytes === null ? "oversized" : parse(bytes);
    if (typeof record !== "string") {
      yield { line: JSON.stringify(record, (key, value) => redactField(key, value, hide)), end };
    } else if (complete) yield { line: null, end };
  }
}
