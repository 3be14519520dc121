import { Refusal } from "../../core/base/errors.ts";
import { hasGuard } from "../../core/deliver/guard/guard.ts";
import { findOrAdopt } from "../../core/rules/locate.ts";
import { retireRule } from "../../core/rules/remove/retire.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import { retireLearned } from "../../core/deliver/skills/retire.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";
import { changedFiles, mayApply, PREVIEW_FLAGS, printEdits, requireUser } from "../rule_changes.ts";
import { channelOf } from "../../core/rules/delivery.ts";

export default defineCommand({
  args: ["ID"],
  details: "ID is any name from rule list, or a unit's from trim --list. rule restore undoes it.",
  flags: {
    reason: { type: "text", default: "retired by hand", help: "Kept in the ledger" },
    target: { type: "text", value: "FILE", help: "The file that holds it (default: the recorded one)" },
    ...PREVIEW_FLAGS,
    json: JSON_FLAG,
  },
  example: 'trimwrit rule retire M0003 --reason "a one-off"',
  run({ args: [name = ""], flags, root }): void {
    const listed = findOrAdopt(root, name);
    warnDamage(listed.ledger.damage);
    const apply = mayApply(listed, flags);
    if (apply && hasGuard(listed.rule)) requireUser("retiring a guard", `rule retire ${name}`);
    const learned = channelOf(listed.rule) === "learned-skill";
    if (learned && flags.target !== undefined) throw new Refusal(`${name} is a learned skill. Drop --target.`);
    const skill = learned ? retireLearned(layersAt(root.dir), listed, flags.reason, apply) : null;
    const edits = learned ? [] : retireRule(listed, { reason: flags.reason, target: flags.target, apply });
    const { uid, status } = listed.rule;
    if (flags.json) {
      const files = skill ? [listed.rule.target] : changedFiles(edits);
      return printJson<"rule retire">({
        rule: listed.name,
        uid,
        status: apply ? "removed" : status,
        applied: apply,
        files,
      });
    }
    printEdits(edits);
    if (skill) print(`${apply ? "archived" : "would archive"} ${skill.folder}`);
    print(apply ? `retired ${name}. To undo: trimwrit rule restore ${name}` : `would retire ${name}. --apply does it.`);
  },
});
