import { namer, readLedger } from "../../core/rules/ledger/ledger.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";

const INDENT = " ".repeat(5);

export default defineCommand({
  details:
    "Where two branches took the same id, each correction is shown with its uid, which works in place of the id.",
  flags: { tag: { type: "text", value: "TAG", help: "Only the corrections with this tag" }, json: JSON_FLAG },
  example: "trimwrit show --tag emoji",
  run({ flags, root }): void {
    const ledger = readLedger(root);
    warnDamage(ledger.damage);
    const corrections = ledger.corrections.filter(({ tag }) => !flags.tag || tag === flags.tag);
    if (flags.json) return printJson<"show">({ corrections });
    if (corrections.length === 0) {
      print(flags.tag ? `no corrections tagged ${flags.tag}` : "no corrections yet. Record one with trimwrit log.");
    }
    const nameOf = namer(ledger.corrections);
    for (const correction of corrections) {
      const { id, uid, at, tag, promoted, text, consequence } = correction;
      const links = `tag=${tag || "-"}  case=${correction.case || "-"}  rule=${promoted || "-"}`;
      print(`${id}  ${at.slice(0, 10)}  ${links}${nameOf(correction) === id ? "" : `  uid=${uid}`}`, "bold");
      print(INDENT + text);
      if (consequence) print(`${INDENT}consequence: ${consequence}`);
    }
  },
});
