// A file of keys and values that is written once and read by seeking, so a look-up costs the same at any size.
//
// It is 32-bit words: the number of buckets and its mark; for each bucket its start, length and checksum; then
// the buckets, each a run of key length, value length, key (a word for each UTF-16 unit) and value.
import { temporaryBeside } from "../store/files.ts";

/** A `Map` is one too. */
export interface Table {
  get(key: string): Uint32Array | undefined;
}

/** The file is not as it was written. */
export class DamagedTable extends Error {}

/** Raise it when this layout, the postings or the terms change, and every stored index is built again. */
const FORMAT = 1;
const markOf = (buckets: number): number => ~(buckets + FORMAT) >>> 0;

const HEADER = 2;
const SLOT = 3;
const WORD_BYTES = 4;

/** Every table gets this modification time, so one stat shows whether anything has written to it since. */
const SEAL = new Date("2001-01-01T00:00:00Z");

function checksum(words: Uint32Array, seed: number): number {
  let sum = 0x811c9dc5 ^ seed;
  for (let at = 0; at < words.length; at++) sum = Math.imul(sum ^ words[at]!, 0x01000193) ^ (sum >>> 15);
  return sum >>> 0;
}

function unitsOf(text: string): Uint32Array {
  const units = new Uint32Array(text.length);
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return units;
}

/** A quick 32-bit hash, since loading a real one would cost a hook more than all the rest. */
export function hashOf(text: string): number {
  return checksum(unitsOf(text), 0);
}

/** JSON as a table's value. */
export function pack(value: unknown): Uint32Array {
  const bytes = new TextEncoder().encode(JSON.stringify(value));
  const words = new Uint32Array(Math.ceil(bytes.length / WORD_BYTES));
  new Uint8Array(words.buffer).fill(0x20).set(bytes);
  return words;
}

/** What `pack` stored under the key. */
export function unpack<T>(table: Table, key: string): T | undefined {
  const words = table.get(key);
  return words && JSON.parse(new TextDecoder().decode(words));
}

function encode(entries: ReadonlyMap<string, Uint32Array>): Uint32Array {
  const buckets = Array.from({ length: entries.size + 1 }, (): string[] => []);
  let end = HEADER + SLOT * buckets.length;
  let size = end;
  for (const [key, value] of entries) {
    buckets[hashOf(key) % buckets.length]!.push(key);
    size += 2 + key.length + value.length;
  }
  const words = new Uint32Array(size);
  words.set([buckets.length, markOf(buckets.length)]);
  buckets.forEach((keys, bucket) => {
    const start = end;
    for (const key of keys) {
      const value = entries.get(key)!;
      for (const part of [[key.length, value.length], unitsOf(key), value]) {
        words.set(part, end);
        end += part.length;
      }
    }
    words.set([start, end - start, checksum(words.subarray(start, end), bucket)], HEADER + SLOT * bucket);
  });
  return words;
}

/** Replaces the file in one step, so parallel writers and readers need no lock. Its folder must exist. */
export function writeTable(path: string, entries: ReadonlyMap<string, Uint32Array>): void {
  const bytes = new Uint8Array(encode(entries).buffer);
  const temporary = temporaryBeside(path);
  const file = Deno.openSync(temporary, { write: true, createNew: true, mode: 0o600 });
  try {
    try {
      for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
      file.syncSync();
    } finally {
      file.close();
    }
    Deno.utimeSync(temporary, SEAL, SEAL);
    Deno.renameSync(temporary, path);
  } catch (error) {
    Deno.removeSync(temporary);
    throw error;
  }
}

function tableIn(file: Deno.FsFile, path: string): Table {
  const damaged = (): Error => new DamagedTable(`the index ${path} is damaged.`);
  const { size, mtime } = file.statSync();

  function read(start: number, length: number): Uint32Array {
    if ((start + length) * WORD_BYTES > size) throw damaged();
    const bytes = new Uint8Array(length * WORD_BYTES);
    file.seekSync(start * WORD_BYTES, Deno.SeekMode.Start);
    for (let done = 0; done < bytes.length;) {
      const got = file.readSync(bytes.subarray(done));
      if (!got) throw damaged();
      done += got;
    }
    return new Uint32Array(bytes.buffer);
  }

  const [buckets = 0, mark] = read(0, HEADER);
  if (mtime?.getTime() !== SEAL.getTime() || mark !== markOf(buckets)) throw damaged();
  return {
    get(key: string): Uint32Array | undefined {
      const bucket = hashOf(key) % buckets;
      const [start = 0, length = 0, sum] = read(HEADER + SLOT * bucket, SLOT);
      const words = read(start, length);
      if (checksum(words, bucket) !== sum) throw damaged();
      for (let at = 0; at < length;) {
        const value = at + 2 + words[at]!;
        const end = value + words[at + 1]!;
        if (String.fromCharCode(...words.subarray(at + 2, value)) === key) return words.subarray(value, end);
        at = end;
      }
    },
  };
}

/** Opens the file for the length of `work`. Throws `DamagedTable`, or the system's error for a missing file. */
export function withTable<T>(path: string, work: (table: Table) => T): T {
  const file = Deno.openSync(path);
  try {
    return work(tableIn(file, path));
  } finally {
    file.close();
  }
}

// How an index lies in a table. A term is its own key; every other key starts with a character that no term has.
//
// A term's value is its number, how many documents have it, and their postings. A search reads them all, so only the
// strongest are kept there. The others lie with their document, and are read for the few that come near the top.

/** The number of documents, then the number of different terms outside cues. */
export const SIZE_KEY = "#size";

/** A bit for each document, set when it has cues. Absent when none has. */
export const CUED_KEY = "#cued";

export const MOST_POSTINGS = 400;

/** A posting is one word: the document's position, then the term's saturated frequency there, in 255ths. */
export const STRENGTH_BITS = 8;
export const FULL_STRENGTH = 2 ** STRENGTH_BITS - 1;

/** A document's remaining postings, each with the term's number in place of the position. */
export function restKey(position: number): string {
  return `#${position}`;
}
