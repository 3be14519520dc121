import { namingFile } from "../errors.ts";
import { unlessMissing } from "./paths.ts";

const CHUNK_BYTES = 256 * 1024;
const LF = 10;
const CR = 13;

/** A longer line is skipped unread, which bounds memory whatever the file holds. */
export const MAX_LINE_BYTES = 16 * 1024 * 1024;

interface Line {
  /** The line without its LF, valid until the next one is read. Null when it is over `MAX_LINE_BYTES`. */
  bytes: Uint8Array | null;
  /** The offset of the next line. */
  end: number;
  /** False for a last line with no LF, which may still be being written. */
  complete: boolean;
}

/** A CR in the last byte is left for the next call, which can see what follows it. */
function turnLoneCrToLf(bytes: Uint8Array, from: number): void {
  for (let at = bytes.indexOf(CR, from); at !== -1 && at + 1 < bytes.length; at = bytes.indexOf(CR, at + 1)) {
    if (bytes[at + 1] !== LF) bytes[at] = LF;
  }
}

/** Streams a file's lines from a byte offset. A missing file has none. */
export function readLines(path: string, from: number = 0): Generator<Line> {
  return stream(path, from, false);
}

/** `readLines` for a file that a person may have saved, where a lone CR ends a line too. It takes a second pass. */
export function readSavedLines(path: string): Generator<Line> {
  return stream(path, 0, true);
}

function* stream(path: string, from: number, loneCr: boolean): Generator<Line> {
  const file = unlessMissing(() => Deno.openSync(path));
  if (!file) return;
  try {
    if (from > 0) file.seekSync(from, Deno.SeekMode.Start);
    let buffer = new Uint8Array(CHUNK_BYTES);
    let kept = 0;
    let offset = from;
    let oversized = false;
    for (let read; (read = file.readSync(buffer.subarray(kept))) !== null;) {
      const filled = buffer.subarray(0, kept + read);
      const unseen = Math.max(0, kept - 1);
      if (loneCr) turnLoneCrToLf(filled, unseen);
      let start = 0;
      for (let end = filled.indexOf(LF, unseen); end !== -1; end = filled.indexOf(LF, start)) {
        yield { bytes: oversized ? null : filled.subarray(start, end), end: offset + end + 1, complete: true };
        oversized = false;
        start = end + 1;
      }
      if (filled.length - start >= MAX_LINE_BYTES) [oversized, start] = [true, filled.length];
      offset += start;
      kept = filled.length - start;
      if (kept === buffer.length) (buffer = new Uint8Array(kept * 2)).set(filled);
      else buffer.copyWithin(0, start, filled.length);
    }
    if (kept > 0 || oversized) {
      yield { bytes: oversized ? null : buffer.subarray(0, kept), end: offset + kept, complete: false };
    }
  } catch (error) {
    throw namingFile(error, path);
  } finally {
    file.close();
  }
}
