import { readLines } from "../../../base/store/lines.ts";
import { statOf } from "../../../base/store/paths.ts";
import type { Entry } from "../../transcript/entry.ts";
import { parseLine } from "./line.ts";
import { PromptQueue } from "./queue.ts";
import { entriesOf } from "./record.ts";
import type { Cursor, Reading, ReadOptions, Skipped } from "../../transcript/format.ts";
import { redact } from "../../../base/redact.ts";

export class TranscriptReader implements Reading {
  readonly skipped: Skipped = { malformed: 0, oversized: 0, torn: 0 };
  readonly #queue = new PromptQueue();
  readonly #outputs: boolean;
  #offset = 0;

  constructor(readonly path: string, { from, outputs = true }: ReadOptions = {}) {
    this.#outputs = outputs;
    if (from === undefined || from.offset > (statOf(path)?.size ?? 0)) return;
    this.#offset = from.offset;
    for (const place of from.queued) {
      const [line] = readLines(path, place.offset);
      const record = line?.bytes ? parseLine(line.bytes) : "malformed";
      if (typeof record !== "string") this.#queue.hold(record, place);
    }
  }

  get cursor(): Cursor {
    return { offset: this.#offset, queued: this.#queue.waiting };
  }

  *[Symbol.iterator](): Generator<Entry> {
    for (const { bytes, end, complete } of readLines(this.path, this.#offset)) {
      const record = bytes === null ? "oversized" : parseLine(bytes, this.#outputs);
      // A last line with no end is taken only when it parses, which shows that it is whole.
      if (!complete && typeof record === "string") {
        if (record !== "unneeded") this.skipped[record === "malformed" ? "torn" : record]++;
        return;
      }
      const start = this.#offset;
      this.#offset = end;
      if (typeof record !== "string") {
        const entries = entriesOf(record);
        yield* this.#queue.follow(record, entries, start);
        yield* entries;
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
 * The records from an offset on that a reader has use for, each as one redacted line, with the offset after it.
 * Copies of requests and damaged lines are left out.
 */
export function* redactedLines(
  path: string,
  from: number,
  hide: (text: string) => string,
): Generator<{ line: string | null; end: number }> {
  for (const { bytes, end, complete } of readLines(path, from)) {
    const record = bytes === null ? "oversized" : parseLine(bytes);
    if (typeof record !== "string") {
      yield { line: JSON.stringify(record, (key, value) => redactField(key, value, hide)), end };
    } else if (complete) yield { line: null, end };
  }
}
