// Ties a rule's cues to the words that they were written for.
import { triggerText } from "./files/on_demand.ts";
import type { Details } from "./ledger/details.ts";
import { wordsHash } from "./units/fingerprint.ts";

type Condition = Pick<Details, "trigger" | "when">;

function hashOf(text: string, { trigger, when }: Condition): string {
  const condition = triggerText(trigger || when || "");
  return wordsHash(condition ? `${condition}: ${wordsHash(text)}` : text);
}

/** The details that store these cues for a rule with this text and condition. Empty when there are no cues. */
export function cueDetails(list: string[], text: string, condition: Condition = {}): Pick<Details, "cues"> {
  return list.length === 0 ? {} : { cues: { list, written_for: hashOf(text, condition) } };
}

/** None once the text or the condition has changed. Giving a rule its first condition outdates nothing. */
export function currentCues(details: Details, text: string): string[] {
  const { cues } = details;
  if (!cues) return [];
  return cues.written_for === hashOf(text, details) || cues.written_for === hashOf(text, {}) ? cues.list : [];
}
