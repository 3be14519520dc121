import { setPinned } from "../../core/ledger/pin.ts";
import { findOrAdopt } from "../../core/rules/locate.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";

export default defineCommand({
  args: ["ID"],
  details:
    "A pinned rule is still measured, and never pruned or trimmed. ID is any name from rule list, or a unit's from trim --list.",
  flags: { clear: { type: "switch", help: "Unpin it" }, json: JSON_FLAG },
  example: "trimwrit rule pin R0007",
  run({ args: [typed = ""], flags, root }): void {
    const { ledger, rule, name: id } = findOrAdopt(root, typed);
    warnDamage(ledger.damage);
    const { uid, status } = setPinned(ledger.root, rule.uid, !flags.clear, typed);
    if (flags.json) printJson({ rule: id, uid, status });
    else print(flags.clear ? `unpinned ${id}` : `pinned ${id}: prune and trim will leave it alone`);
  },
});
