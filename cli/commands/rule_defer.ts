import { Refusal } from "../../core/base/errors.ts";
import { budgetsBrokenByEdits } from "../../core/rules/lint/growth.ts";
import { deferRule } from "../../core/rules/write/defer.ts";
import { uncuedRules } from "../../core/deliver/retrieval/write_cues.ts";
import { catalogFrom } from "../../core/rules/catalog.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson } from "../output.ts";
import {
  changedFiles,
  findOrAdopt,
  mayApply,
  namesOf,
  PREVIEW_FLAGS,
  printEdits,
  reportOverBudget,
  warnOfUnseen,
} from "../rule_changes.ts";

export default defineCommand({
  args: ["ID"],
  details: "The rule moves to a Markdown file that no agent loads, and one line in its place says when to " +
    "read that file. Run it again to change the trigger.",
  flags: {
    trigger: { type: "text", help: "When the rule applies" },
    promote: { type: "switch", help: "Make it always-on again" },
    target: { type: "text", value: "FILE", help: "The file that holds it or its trigger (default: the recorded one)" },
    ...PREVIEW_FLAGS,
    json: JSON_FLAG,
  },
  example: 'trimwrit rule defer R0008 --trigger "writing a database migration"',
  run({ args: [name = ""], flags, root }): number | void {
    if (flags.promote === (flags.trigger !== undefined)) {
      throw new Refusal("give either --trigger, which says when the rule applies, or --promote.");
    }
    const listed = findOrAdopt(root, name, flags["dry-run"]);
    const apply = mayApply(listed, flags);
    const request = { trigger: flags.trigger ?? null, target: flags.target };
    if (flags.promote) {
      const broken = budgetsBrokenByEdits([listed.root, root], deferRule(listed, { ...request, apply: false }));
      if (broken.length > 0) return reportOverBudget(broken, flags.json);
    }
    const edits = deferRule(listed, { ...request, apply });
    warnOfUnseen(root, edits.map(({ path }) => path));
    if (flags.json) {
      const wanted = flags.promote ? "always" : "on-demand";
      const delivery = apply ? wanted : listed.delivery;
      return printJson<"rule defer">({ ...namesOf(listed), delivery, applied: apply, files: changedFiles(edits) });
    }
    printEdits(edits);
    const state = flags.promote ? "always on" : "on demand";
    print(apply ? `${name} is now ${state}` : `${name} would be ${state}. --apply does it.`);
    if (!apply || flags.promote) return;
    const { rules } = uncuedRules(catalogFrom(root), root.dir);
    if (rules.some((one) => one.listed.uid === listed.uid)) {
      note("To have the context gate find it from other words too, run trimwrit rule cues, which is paid.");
    }
  },
});
