import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { localStamp } from "../../base/time.ts";
import { withoutSecrets } from "../../base/store/committed.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { appendRows } from "./append.ts";
import { type Correction, readLedger } from "./ledger.ts";
import { nextCorrectionId } from "./next_id.ts";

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
  return withRootLock(root, () => {
    const ledger = readLedger(root);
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
