import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { localStamp } from "../../base/time.ts";
import { withoutSecrets } from "../../base/store/committed.ts";
import { newUid } from "../../base/store/jsonl.ts";
import type { Root } from "../../base/store/root.ts";
import { appendRows } from "./append.ts";
import { type Correction, type Ledger, withLedger } from "./ledger.ts";
import { idDigits } from "../../base/numbers.ts";
import { readSavedLines } from "../../base/store/lines.ts";

interface NewCorrection {
  text: string;
  tag?: string;
  consequence?: string;
  session?: string;
  source: string;
}

/** Records a correction under the next id, without its secrets. `redacted` says whether it had any. */
export function logCorrection(root: Root, input: NewCorrection): { correction: Correction; redacted: boolean } {
  const typed = [input.text, input.consequence ?? "", input.tag?.trim() ?? "", input.source]
    .map((text, at) => at < 2 ? oneLine(text) : text);
  const safe = typed.map((text) => withoutSecrets(root.ledger, text));
  const [text, consequence, tag, source = ""] = safe;
  if (!text) throw new Refusal("the correction is empty. Give the words that you said to Claude.");
  const session = input.session || null;
  return withLedger(root, (ledger) => {
    const earlier = session && ledger.corrections.find((other) => other.session === session && other.text === text);
    if (earlier) throw new Refusal(`these words are already correction ${earlier.id} of this session, and count once.`);
    const correction: Correction = {
      id: nextCorrectionId(ledger),
      uid: newUid(),
      at: localStamp(),
      text,
      tag: tag || null,
      consequence: consequence || null,
      session,
      source,
      case: null,
      rule: null,
      promoted: null,
    };
    appendRows(root, [{ kind: "correction", ...correction }]);
    return { correction, redacted: safe.some((text, at) => text !== typed[at]) };
  });
}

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
