import { readLedger } from "../../core/ledger/ledger.ts";
import { setPinned } from "../../core/ledger/pin.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";

export default defineCommand({
  args: ["ID"],
  details: "A pinned rule is still measured, and never pruned.",
  flags: { clear: { type: "switch", help: "Unpin it" }, json: JSON_FLAG },
  example: "trimwrit rule pin R0007",
  run({ args: [name = ""], flags, root }): void {
    warnDamage(readLedger(root).damage);
    const { id, uid, status } = setPinned(root, name, !flags.clear);
    if (flags.json) printJson({ rule: id, uid, status });
    else print(flags.clear ? `unpinned ${id}` : `pinned ${id}: prune will leave it alone`);
  },
});
