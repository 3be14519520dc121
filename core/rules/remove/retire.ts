import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { localDate } from "../../base/time.ts";
import { areCommentsSent } from "../../host/harness/views.ts";
import { appendRows } from "../ledger/append.ts";
import { ruleRow } from "../ledger/ledger.ts";
import { isActive } from "../ledger/rule.ts";
import { unmarkedRules } from "../files/broken_markers.ts";
import { type ListedRule, requireOutOfFile, wasImportedFromRuleFile, withRule } from "../catalog.ts";
import { type Edit, openRuleFile } from "../files/rule_files.ts";
import { findInterrupted, finishInterrupted } from "./interrupted.ts";
import { locate } from "../units/units.ts";
import { formatBlock } from "../files/markers.ts";
import { requestFor, requireMayGo, whyPinsAreUnknown } from "./may_go.ts";
import { removalEdits, removeRules } from "./removal.ts";
import { fileOf } from "../delivery.ts";

interface Retirement {
  reason: string;
  /** The file to look in, when it is not the recorded one. */
  target?: string;
  /** False only works out the edits. */
  apply: boolean;
}

/** Takes a rule of any store out of force, so that `restoreRule` can undo it. Returns the edits to its files. */
export function retireRule(listed: ListedRule, request: Retirement): Edit[] {
  const { root, uid, name } = listed;
  const reason = oneLine(request.reason);
  return withRule(listed, request.apply, (ledger, rule) => {
    if (rule.status === "removed") {
      if (!findInterrupted(ledger).some(({ rules }) => rules.includes(rule.id))) {
        throw new Refusal(`${name} is already removed.`);
      }
      return (request.apply ? finishInterrupted : findInterrupted)(ledger).map(({ edit }) => edit);
    }
    if (rule.status === "pinned") throw new Refusal(`${name} is pinned. Run trimwrit rule pin --clear ${name} first.`);
    const unknown = whyPinsAreUnknown(ledger);
    if (unknown) throw new Refusal(`${name} stays: ${unknown}.`);
    const row = { kind: "removal", rule: rule.id, ref: uid, reason } as const;
    requireOutOfFile(listed, "it would stay in force");
    const target = isActive(rule) && !wasImportedFromRuleFile(listed) ? request.target ?? fileOf(rule) : null;
    if (target === null) {
      const unfiled = wasImportedFromRuleFile(listed) ? [ruleRow(rule, { target: null })] : [];
      if (request.apply) appendRows(root, [...unfiled, { ...row, was: rule.status }]);
      return [];
    }
    const removals = locate(ledger, rule, target).map((placed) => ({ placed, reason, ground: "named" as const }));
    for (const { placed, ground } of removals) requireMayGo(ledger, requestFor(placed, ground));
    if (removals.length > 0) {
      const edits = removalEdits(root, removals);
      if (request.apply) removeRules(root, removals);
      return edits;
    }
    const triggerIn = rule.details.trigger_in;
    if (rule.text === null || target !== rule.target || triggerIn) {
      const remedy = triggerIn ? "Get that file back first." : "Name the file that holds it with --target.";
      throw new Refusal(`${name} is not in ${target}. ${remedy}`);
    }
    const file = openRuleFile(root, target);
    for (const { line, end } of unmarkedRules(ledger, file).filter((one) => one.rule.uid === uid)) {
      requireMayGo(ledger, { file, line, end, ground: "named", action: "cut" });
    }
    // Someone has deleted it by hand. The recorded words are what a restore can still put back.
    const date = areCommentsSent(root.dir, file.path) ? null : localDate();
    const marker = { rule: rule.id, cases: rule.cases, date, incident: rule.incident ?? "restored" };
    const text = rule.origin === "adopted" ? rule.text : formatBlock(target, marker, rule.text);
    if (request.apply) appendRows(root, [{ ...row, target, text: `${text}\n` }]);
    return [];
  });
}
