import { readLedger } from "../../core/ledger/ledger.ts";
import { setPinned } from "../../core/ledger/pin.ts";
import { adoptById } from "../../core/units/adopt.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";

export default defineCommand({
  args: ["ID"],
  details: "A pinned rule is still measured, and never pruned or trimmed. ID may be a unit's, from trim --list.",
  flags: { clear: { type: "switch", help: "Unpin it" }, json: JSON_FLAG },
  example: "trimwrit rule pin R0007",
  run({ args: [name = ""], flags, root }): void {
    const ledger = readLedger(root);
    warnDamage(ledger.damage);
    adoptById(ledger, name);
    const { id, uid, status } = setPinned(root, name, !flags.clear);
    if (flags.json) printJson({ rule: id, uid, status });
    else print(flags.clear ? `unpinned ${id}` : `pinned ${id}: prune and trim will leave it alone`);
  },
});
