import { readLines } from "../../../base/store/lines.ts";
import type { Cursor, ReadOptions, TranscriptFormat } from "../../transcript/format.ts";
import { RecordReader, redactedRecords } from "../../transcript/forwards.ts";
import type { Follower } from "../../transcript/records.ts";
import { parseLine } from "./line.ts";
import { PromptQueue } from "./queue.ts";
import { entriesOf } from "./record.ts";

function follow(path: string, from?: Cursor): Follower {
  const queue = new PromptQueue();
  for (const place of from?.queued ?? []) {
    const [line] = readLines(path, place.offset);
    const record = line?.bytes ? parseLine(line.bytes) : "malformed";
    if (typeof record !== "string") queue.hold(record, place);
  }
  return {
    take(record, offset) {
      const entries = entriesOf(record);
      return [...queue.follow(record, entries, offset), ...entries];
    },
    get memory() {
      return { queued: queue.waiting };
    },
  };
}

export class TranscriptReader extends RecordReader {
  constructor(path: string, { from, outputs = true }: ReadOptions = {}) {
    super(path, from, (bytes) => parseLine(bytes, outputs), (start) => follow(path, start));
  }
}

export const redactedLines: TranscriptFormat["redactedLines"] = (path, from, hide) =>
  redactedRecords(path, from, hide, parseLine);
