import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { pendingTags } from "../../core/rules/ledger/promotion.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";
import { printTable } from "../table.ts";

export default defineCommand({
  details: "The counter route takes two corrections with one tag. The important route takes one with a consequence, " +
    "and integrate then needs --route important.",
  flags: { json: JSON_FLAG },
  example: "trimwrit pending",
  run({ flags, root }): void {
    const ledger = readLedger(root);
    warnDamage(ledger.damage);
    const pending = pendingTags(ledger);
    if (flags.json) return printJson<"pending">({ pending });
    if (pending.length === 0) return print("nothing pending");
    printTable(
      [{ title: "tag", width: 28 }, { title: "n", width: 3, align: "right" }, { title: "route", gap: 2 }],
      pending.map(({ tag, n, route }) => [tag, String(n), route]),
    );
  },
});
