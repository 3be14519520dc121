import { constraintsText, inForce, ruleJson } from "../../core/rules/listing.ts";
import { findListed } from "../../core/rules/catalog.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson } from "../output.ts";
import { openCatalog, OUT_FLAG, writeNew } from "../rule_changes.ts";

export default defineCommand({
  args: ["[ID]"],
  details:
    "Prints the rules in force here, global ones first, to paste into a skill or an agent's file. With ID, that rule alone.",
  flags: { out: OUT_FLAG, json: JSON_FLAG },
  example: "trimwrit rule constraints --out CONSTRAINTS.md",
  run({ args: [name], flags, root }): void {
    const catalog = openCatalog(root);
    const chosen = name === undefined ? catalog.rules : [findListed(catalog, name)];
    const rules = inForce(chosen, root.dir);
    if (rules.length === 0) note(name === undefined ? "no rule is in force here." : `${name} is not in force here.`);
    else if (flags.out !== undefined) writeNew(flags.out, constraintsText(rules));
    else if (!flags.json) print(constraintsText(rules).trimEnd());
    if (flags.json) printJson<"rule constraints">({ rules: rules.map(ruleJson) });
  },
});
