import { Refusal } from "../../base/errors.ts";
import type { Root } from "../../base/store/root.ts";
import { appendRows } from "./append.ts";
import { findRule, type Ledger, ruleRow, withLedger } from "./ledger.ts";
import { isActive, requireNotRemoved, type Rule } from "./rule.ts";

/** Pins a rule, so that it is never pruned, or unpins it. Returns the rule as it now is. Refusals call it `name`. */
export function setPinned(root: Root, id: string, pinned: boolean, name: string = id): Rule {
  return withLedger(root, (ledger) => {
    const rule = findRule(ledger, id);
    if (!pinned && ledger.pinClashes.has(rule.uid)) {
      appendRows(root, [ruleRow(rule, { status: "live" })]);
      return rule;
    }
    requireNotRemoved(rule, name);
    if (!isActive(rule)) throw new Refusal(`${name} is ${rule.status}, and only a live rule can be pinned.`);
    const status = pinned ? "pinned" : "live";
    if (rule.status !== status) appendRows(root, [ruleRow(rule, { status })]);
    return { ...rule, status };
  });
}

/** The rules that one branch pinned and another removed, and how to settle each. */
export function pinClashes(ledger: Ledger): { rule: Rule; message: string; remedy: string }[] {
  return ledger.rules.filter(({ uid }) => ledger.pinClashes.has(uid)).map((rule) => ({
    rule,
    message: `One branch pinned ${rule.id}, and another removed it.`,
    remedy: `Run trimwrit rule restore ${rule.id} to keep it, or trimwrit rule pin --clear ${rule.id} to let it go.`,
  }));
}
