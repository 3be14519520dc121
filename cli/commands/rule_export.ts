import { exportLines, inForce } from "../../core/rules/listing.ts";
import { defineCommand } from "../command.ts";
import { note, print } from "../output.ts";
import { openCatalog, OUT_FLAG, writeNew } from "../rule_changes.ts";

export default defineCommand({
  details: "Prints the rules in force here as JSON Lines, with no corrections, no cases and no secrets.",
  flags: {
    store: { type: "text", choices: ["project", "global", "private"], help: "Only those kept there" },
    out: OUT_FLAG,
  },
  example: "trimwrit rule export --store global --out rules.jsonl",
  run({ flags, root }): void {
    const rules = inForce(openCatalog(root).rules, root.dir).filter(({ store }) => store === (flags.store ?? store));
    if (rules.length === 0) note("no rule is in force here.");
    else if (flags.out !== undefined) writeNew(flags.out, exportLines(rules));
    else print(exportLines(rules).trimEnd());
  },
});
