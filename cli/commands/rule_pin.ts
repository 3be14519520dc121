import { setPinned } from "../../core/rules/ledger/pin.ts";
import { findOrAdopt } from "../rule_changes.ts";
import { overruleSafety } from "../../core/rules/units/adopt.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";

export default defineCommand({
  args: ["ID"],
  details:
    "A pinned rule is still measured, and never pruned or trimmed. ID is any name from rule list, or a unit's from trim --list.",
  flags: {
    "not-safety": {
      type: "switch",
      help: "Do not pin it: say that this unit is no safety rule, so that it can be trimmed",
    },
    clear: { type: "switch", help: "Unpin it, or take --not-safety back" },
    json: JSON_FLAG,
  },
  example: "trimwrit rule pin R0007",
  run({ args: [typed = ""], flags, root }): void {
    const rule = findOrAdopt(root, typed);
    const { name: id } = rule;
    if (flags["not-safety"]) {
      const { uid, status } = overruleSafety(rule.root, rule.id, !flags.clear);
      if (flags.json) return printJson<"rule pin">({ rule: id, uid, status, not_safety: !flags.clear });
      return print(
        flags.clear ? `${id} is classed by its words again` : `${id} is no safety rule, until its words change`,
      );
    }
    const { uid, status } = setPinned(rule.root, rule.uid, !flags.clear, typed);
    if (flags.json) printJson<"rule pin">({ rule: id, uid, status });
    else print(flags.clear ? `unpinned ${id}` : `pinned ${id}: prune and trim will leave it alone`);
  },
});
