import { idDigits } from "../../base/numbers.ts";
import { readSavedLines } from "../../base/store/lines.ts";
import type { Ledger } from "./ledger.ts";

/**
 * The highest id that the file may hold. A damaged correction can still be mended, and its case may exist, so its id
 * is read from what is left of it or of the lines that amend it. Where it is torn off, one id is set aside.
 */
function highestInDamagedFile({ root, damage }: Ledger): bigint {
  const damaged = new Set(damage.map(({ line }) => line));
  const decoder = new TextDecoder();
  let highest = 0n;
  let line = 0;
  for (const { bytes } of readSavedLines(root.ledger)) {
    line++;
    const text = bytes === null ? "" : decoder.decode(bytes);
    const ids = [...text.matchAll(/"id"\s*:\s*"?(\d{1,30})["\s,}]/g)].map((match) => BigInt(match[1]!));
    for (const id of ids) if (id > highest) highest = id;
    if (ids.length === 0 && damaged.has(line) && /"kind"\s*:\s*"c|"source"/.test(text)) highest++;
  }
  return highest;
}

/** The next short id: one above the highest, in at least four digits. Hold the root's lock until it is written. */
export function nextCorrectionId(ledger: Ledger): string {
  let highest = ledger.damage.length > 0 ? highestInDamagedFile(ledger) : 0n;
  for (const { id } of ledger.corrections) if (/^\d+$/.test(id) && BigInt(id) > highest) highest = BigInt(id);
  return idDigits(highest + 1n);
}
