import { Refusal } from "../base/errors.ts";
import { redact } from "../base/redact.ts";
import { oneLine } from "../base/text.ts";
import { localStamp } from "../base/time.ts";
import { newUid } from "../store/jsonl.ts";
import { type Root, withRootLock } from "../store/root.ts";
import { type Correction, readLedger } from "./ledger.ts";
import { nextCorrectionId } from "./next_id.ts";
import { appendRows } from "./rows.ts";

interface NewCorrection {
  text: string;
  tag?: string;
  consequence?: string;
  session?: string;
  source: string;
}

/** Records a correction under the next id, without its secrets. `redacted` says whether it had any. */
export function logCorrection(root: Root, input: NewCorrection): { correction: Correction; redacted: boolean } {
  const typed = [input.text, input.consequence ?? ""].map(oneLine);
  const [text, consequence] = typed.map(redact);
  if (!text) throw new Refusal("the correction is empty. Give the words that you said to Claude.");
  const session = input.session || null;
  return withRootLock(root, () => {
    const ledger = readLedger(root);
    const earlier = session && ledger.corrections.find((other) => other.session === session && other.text === text);
    if (earlier) throw new Refusal(`these words are already correction ${earlier.id} of this session, and count once.`);
    const correction: Correction = {
      id: nextCorrectionId(ledger),
      uid: newUid(),
      at: localStamp(),
      text,
      tag: input.tag?.trim() || null,
      consequence: consequence || null,
      session,
      source: input.source,
      case: null,
      rule: null,
      promoted: null,
    };
    appendRows(root, [{ kind: "correction", ...correction }]);
    return { correction, redacted: text !== typed[0] || consequence !== typed[1] };
  });
}
