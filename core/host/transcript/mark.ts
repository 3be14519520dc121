import { sha256 } from "../../base/hash.ts";

const SAMPLE_BYTES = 512;

/**
 * A digest of the file's first bytes and of those just before `offset`. It holds while the file only grows, and
 * changes when the file is cut or replaced, in which case a stored offset means nothing.
 */
export function markOf(path: string, offset: number): string {
  const length = Math.min(offset, SAMPLE_BYTES);
  const sample = new Uint8Array(2 * length);
  const file = Deno.openSync(path);
  try {
    file.readSync(sample.subarray(0, length));
    file.seekSync(offset - length, Deno.SeekMode.Start);
    file.readSync(sample.subarray(length));
  } finally {
    file.close();
  }
  return sha256(sample).slice(0, 16);
}
