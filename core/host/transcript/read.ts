// Reads a transcript of the current host from an offset on. Importing it loads that part of the host.
import { redact } from "../../base/redact.ts";
import { readLines } from "../../base/store/lines.ts";
import { statOf } from "../../base/store/paths.ts";
import { currentPart, functionsOf } from "../registry.ts";
import type { Entry } from "./entry.ts";
import type { Cursor, Follower, Parsed, ReadOptions, Skipped } from "./format.ts";

export type { Cursor, Skipped };

export const { isClientText, pastEventsOf } = await functionsOf("transcripts");

/** One pass over a transcript's entries, oldest first, in constant memory. A missing file has none. */
export class TranscriptReader implements Iterable<Entry> {
  readonly skipped: Skipped = { malformed: 0, oversized: 0, torn: 0 };
  readonly #follower: Follower;
  readonly #parse: (bytes: Uint8Array) => Parsed;
  #offset: number;

  constructor(readonly path: string, { from, outputs = true }: ReadOptions = {}) {
    const { follow, parseLine } = currentPart("transcripts");
    const start = from && from.offset <= (statOf(path)?.size ?? 0) ? from : undefined;
    this.#offset = start?.offset ?? 0;
    this.#parse = (bytes) => parseLine(bytes, outputs);
    this.#follower = follow(path, start);
  }

  /** After the last record that has been read. Stopping early loses that record's remaining entries. */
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
 * The records from an offset on, each as one redacted line, with the offset after it. Copies of requests and damaged
 * lines are left out. Another host may be current by the time they are read.
 */
export function redactedLines(
  path: string,
  from: number,
  hide: (text: string) => string,
): Iterable<{ line: string | null; end: number }> {
  const { parseLine, forCopy } = currentPart("transcripts");
  const whole = forCopy?.(path) ?? ((record) => record);
  return (function* () {
    for (const { bytes, end, complete } of readLines(path, from)) {
      const record = bytes === null ? "oversized" : parseLine(bytes, true);
      if (typeof record !== "string") {
        yield { line: JSON.stringify(whole(record), (key, value) => redactField(key, value, hide)), end };
      } else if (complete) yield { line: null, end };
    }
  })();
}
