// What the hosts' readers share. Records are checked by hand, since this is on the hook path, and a field of an
// unexpected type counts as absent.
import { readLines } from "../../../base/store/lines.ts";
import { statOf } from "../../../base/store/paths.ts";
import { isRecord } from "../../event.ts";
import type { Entry } from "../../transcript/entry.ts";
import type { Follower, Parsed, RawRecord } from "../../transcript/format.ts";

const CLOSING_BRACE = 125;

const decoder = new TextDecoder();

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function fieldsOf(value: unknown): RawRecord {
  return isRecord(value) ? value : {};
}

/** The parts of a message's content, which is a string or a list. */
export function blocksOf(content: unknown): RawRecord[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

/** The start of a line, which may show that it need not be parsed. "" for a line that was cut short. */
export function headOf(line: Uint8Array, bytes: number): string {
  return line.at(-1) === CLOSING_BRACE ? decoder.decode(line.subarray(0, bytes)) : "";
}

export function parseRecord(line: Uint8Array | string): Parsed {
  const text = typeof line === "string" ? line : decoder.decode(line);
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : "malformed";
  } catch {
    return text.trim() === "" ? "unneeded" : "malformed";
  }
}

/** The file's first record. It has no fields when that is damaged, and is null when the file is empty. */
export function firstRecord(path: string): RawRecord | null {
  if (!statOf(path)?.isFile) return null;
  for (const { bytes } of readLines(path)) {
    const record = bytes === null ? "malformed" : parseRecord(bytes);
    if (record !== "unneeded") return record !== "malformed" ? record : {};
  }
  return null;
}

/**
 * The entries of lines that come last first, newest first. They are read forwards in stretches, each by a new follower.
 * `splits` is asked of each record and the one after it, and says whether a stretch may start at the later one.
 */
export function* inStretches(
  lines: Iterable<Uint8Array>,
  parse: (bytes: Uint8Array) => Parsed,
  splits: (record: RawRecord, next: RawRecord) => boolean,
  follow: () => Follower,
): Generator<Entry> {
  const stretch: RawRecord[] = [];
  const entries = (): Entry[] => {
    const follower = follow();
    return stretch.splice(0).reverse().flatMap((record) => follower.take(record, 0) ?? []).reverse();
  };
  for (const bytes of lines) {
    const record = parse(bytes);
    if (typeof record === "string") continue;
    if (stretch.length > 0 && splits(record, stretch.at(-1)!)) yield* entries();
    stretch.push(record);
  }
  yield* entries();
}
