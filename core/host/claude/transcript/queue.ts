// A queued prompt is usually recorded again when it is delivered, and only that second record says who wrote it.
// Some clients write no second record. So the queue's copy is held back, and given out only if none comes.
import { readLines } from "../../../base/store/lines.ts";
import { textOf } from "../../shared/transcript/records.ts";
import type { Entry } from "../../transcript/entry.ts";
import type { Cursor, Follower, Queued, RawRecord } from "../../transcript/format.ts";
import { contentText, entriesOf, fromMessage, parseLine, stampOf } from "./record.ts";

/** Past this many, the oldest are given out, which bounds the work for each record. */
const MOST_WAITING = 64;

interface Waiting extends Queued {
  text: string;
  time: string;
}

export class PromptQueue implements Follower {
  #waiting: Waiting[] = [];

  constructor(path: string, from?: Cursor) {
    for (const place of from?.queued ?? []) {
      const [line] = readLines(path, place.offset);
      const record = line?.bytes ? parseLine(line.bytes) : "malformed";
      if (typeof record !== "string") this.#hold(record, place);
    }
  }

  get memory(): Omit<Cursor, "offset"> {
    return { queued: this.#waiting.map(({ offset, taken }) => ({ offset, taken })) };
  }

  take(record: RawRecord, offset: number): Entry[] {
    const entries = entriesOf(record);
    return [...this.#undelivered(record, entries, offset), ...entries];
  }

  #hold(record: RawRecord, place: Queued): void {
    const text = contentText(record.content).trim();
    if (text) this.#waiting.push({ ...place, text, time: textOf(record.timestamp) });
  }

  /** The prompts that, with this record, turn out to have no other. */
  #undelivered(record: RawRecord, entries: readonly Entry[], offset: number): Entry[] {
    if (record.type === "queue-operation") this.#operate(record, offset);
    if (this.#waiting.length === 0 || record.isSidechain === true) return [];
    for (const entry of entries) {
      if (entry.kind === "prompt" || entry.kind === "machine") this.#deliver(entry.text);
    }
    const excess = this.#waiting.length - MOST_WAITING;
    const due = this.#waiting.filter(({ taken }, index) => index < excess || (taken && record.type === "assistant"));
    this.#waiting = this.#waiting.filter((waiting) => !due.includes(waiting));
    return due.flatMap(({ text, time }) =>
      fromMessage({ entrypoint: record.entrypoint }, text, "queued").map((happening) =>
        // The queue's records have no id, and copies of them keep their time.
        Object.assign(stampOf(record), { uuid: `queued-${time}`, time }, happening)
      )
    );
  }

  #operate(record: RawRecord, offset: number): void {
    const text = contentText(record.content).trim();
    if (record.operation === "enqueue") this.#hold(record, { offset, taken: false });
    // The user pulled the queue back into the editor, so nothing in it was said.
    else if (record.operation === "popAll") this.#waiting = this.#waiting.filter(({ taken }) => taken);
    else {
      const next = this.#waiting.find((waiting) => !waiting.taken && (text === "" || waiting.text === text));
      if (next) next.taken = true;
    }
  }

  #deliver(delivered: string): void {
    const same = this.#waiting.find(({ text }) => text === delivered.trim());
    if (same) {
      // The queue does not say which one it gave out. If it was this one, the one that was assumed still waits.
      const assumed = same.taken ? undefined : this.#waiting.findLast(({ taken }) => taken);
      if (assumed) assumed.taken = false;
      this.#waiting = this.#waiting.filter((waiting) => waiting !== same);
    } else {
      // Several prompts may be delivered as one message, and a delivered one has lost the client's wrapping.
      const overlaps = (text: string): boolean => delivered.includes(text) || text.includes(delivered);
      this.#waiting = this.#waiting.filter(({ text, taken }) => !(taken && delivered !== "" && overlaps(text)));
    }
  }
}
