import { Refusal } from "../base/errors.ts";
import { type Root, withRootLock } from "../store/root.ts";
import { appendRows } from "./append.ts";
import { findRule, readLedger, ruleRow } from "./ledger.ts";
import { isActive, type Rule } from "./rule.ts";

/** Pins a rule, so that it is never pruned, or unpins it. Returns the rule as it now is. Refusals call it `name`. */
export function setPinned(root: Root, id: string, pinned: boolean, name: string = id): Rule {
  return withRootLock(root, () => {
    const rule = findRule(readLedger(root), id);
    if (rule.status === "removed") throw new Refusal(`${name} was removed. Run trimwrit rule restore ${name} first.`);
    if (!isActive(rule)) throw new Refusal(`${name} is ${rule.status}, and only a live rule can be pinned.`);
    const status = pinned ? "pinned" : "live";
    if (rule.status !== status) appendRows(root, [ruleRow(rule, { status })]);
    return { ...rule, status };
  });
}
