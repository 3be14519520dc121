import { constraintsText, inForce, listRules } from "../../core/rules/listing.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson } from "../output.ts";
import { openCatalog, OUT_FLAG, writeNew } from "../rule_changes.ts";

export default defineCommand({
  details: "Prints the rules in force here, global ones first, to paste into a skill or an agent's file.",
  flags: { out: OUT_FLAG, json: JSON_FLAG },
  example: "trimwrit rule constraints --out CONSTRAINTS.md",
  run({ flags, root }): void {
    const rules = inForce(listRules(openCatalog(root), root.dir));
    if (rules.length === 0) note("no rule is in force here.");
    else if (flags.out !== undefined) writeNew(flags.out, constraintsText(rules));
    else if (!flags.json) print(constraintsText(rules).trimEnd());
    if (flags.json) printJson<"rule constraints">({ rules });
  },
});
