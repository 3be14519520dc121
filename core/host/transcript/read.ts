import { readLines } from "../../base/store/lines.ts";
import { statOf } from "../../base/store/paths.ts";
import type { Entry } from "./entry.ts";
import { parseLine } from "../claude/transcript/line.ts";
import { PromptQueue, type Queued } from "../claude/transcript/queue.ts";
import { entriesOf } from "../claude/transcript/record.ts";

/** Where a reading stopped. Plain JSON with none of the transcript's text, to be stored as it is. */
export interface Cursor {
  offset: number;
  /** Prompts before `offset` that have not been given out, since their delivery may still come. */
  queued: Queued[];
}

/** Lines that could not be read. */
export interface Skipped {
  malformed: number;
  oversized: number;
  /** An unfinished last line. The cursor stays before it, since it may still be being written. */
  torn: number;
}

interface ReadOptions {
  /** Goes on from an earlier reading. A file that has become shorter than that is read from its start. */
  from?: Cursor;
  /** False lets large tool results be left out unparsed, which is several times quicker. Denials are always given. */
  outputs?: boolean;
}

/** One pass over a transcript's entries, oldest first, in constant memory. A missing file has none. */
export class TranscriptReader implements Iterable<Entry> {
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

  /** After the last record that has been read. Stopping early loses that record's remaining entries. */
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
