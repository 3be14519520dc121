import { Refusal } from "../../core/base/errors.ts";
import { hasGuard } from "../../core/rules/ledger/rule.ts";
import { retireRule } from "../../core/rules/remove/retire.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import { retireLearned } from "../../core/deliver/skills/retire.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";
import {
  changedFiles,
  findOrAdopt,
  mayApply,
  namesOf,
  PREVIEW_FLAGS,
  printEdits,
  requireUser,
} from "../rule_changes.ts";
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
    const rule = findOrAdopt(root, name, flags["dry-run"]);
    const apply = mayApply(rule, flags);
    if (apply && hasGuard(rule)) requireUser("retiring a guard", `rule retire ${name}`);
    const learned = channelOf(rule) === "learned-skill";
    if (learned && flags.target !== undefined) throw new Refusal(`${name} is a learned skill. Drop --target.`);
    const skill = learned ? retireLearned(layersAt(root.dir), rule, flags.reason, apply) : null;
    const edits = learned ? [] : retireRule(rule, { reason: flags.reason, target: flags.target, apply });
    if (flags.json) {
      const files = skill ? [rule.target] : changedFiles(edits);
      const status = apply ? "removed" : rule.status;
      return printJson<"rule retire">({ ...namesOf(rule), status, applied: apply, files });
    }
    printEdits(edits);
    if (skill) print(`${apply ? "archived" : "would archive"} ${skill.folder}`);
    print(apply ? `retired ${name}. To undo: trimwrit rule restore ${name}` : `would retire ${name}. --apply does it.`);
  },
});
