// Decides which rule, and which block, an `integrate` call is about. A wrong answer would overwrite another rule.
import { Refusal } from "../base/errors.ts";
import { type Correction, findRule, type Ledger } from "./ledger/ledger.ts";
import type { Rule } from "./ledger/rule.ts";
import { type Block, recordedBlock } from "./blocks.ts";
import { checkRuleId } from "./draft.ts";
import { isBlockOf, liesInRoot, resembles } from "./ownership.ts";
import type { RuleFile } from "./rule_files.ts";

export interface Identity {
  id: string;
  /** The rule that is written again, which has another id when it is being renumbered. */
  existing: Rule | undefined;
}

function namesakes(ledger: Ledger, id: string): Rule[] {
  return ledger.rules.filter((rule) => rule.id === id || rule.uid === id);
}

/** The rule that a correction, and `--rule-id` if it was typed, stand for. */
export function identify(ledger: Ledger, correction: Correction, typedId: string | undefined): Identity {
  const id = typedId ?? `R${correction.id}`;
  checkRuleId(id);
  const taken = namesakes(ledger, id);
  const own = ledger.rules.filter(({ corrections }) => corrections.includes(correction.uid));
  if (taken.length === 0) {
    // A free id for a rule whose own is shared: the way out of a merge in which two branches took one id.
    const shared = typedId === undefined ? undefined : own.find((rule) => namesakes(ledger, rule.id).length > 1);
    return { id, existing: shared };
  }
  if (typedId !== undefined) {
    const existing = findRule(ledger, id);
    if (existing.origin === "adopted") {
      throw new Refusal(`${id} is a hand-written unit. Edit it in ${existing.target}, or pass another --rule-id.`);
    }
    return { id: existing.id, existing };
  }
  const existing = taken.find((rule) => own.includes(rule) || rule.corrections.length === 0);
  if (existing) return { id, existing };
  throw new Refusal(`${id} is the rule of another correction. Give this one an id of its own with --rule-id ${id}b.`);
}

/** The block that the new one replaces, if any. Refuses when its id is in use by another root's rule. */
export function blockToReplace(ledger: Ledger, file: RuleFile, { id, existing }: Identity): Block | undefined {
  const withId = (wanted: string): Block[] => file.blocks.filter(({ rule }) => rule === wanted);
  const blocks = withId(existing?.id ?? id).map((block) => recordedBlock(file, block, existing?.text ?? null));
  const free = existing === undefined || existing.id === id || withId(id).length === 0;
  if (free && existing && namesakes(ledger, existing.id).length > 1) {
    return blocks.find(({ text }) => text === existing.text) ?? blocks.find((block) => resembles(block, existing));
  }
  const own = existing && blocks.find((block) => isBlockOf(ledger.root, file.path, block, existing));
  // In this root, a marker that the ledger does not know is one that 0.x wrote and then failed to promote.
  const leftOver = existing === undefined && liesInRoot(ledger.root, file.path);
  if (free && (own || leftOver || blocks.length === 0)) return own ?? blocks[0];
  throw new Refusal(`${file.name} already holds an ${id} that is not this rule. Pass another id with --rule-id.`);
}
