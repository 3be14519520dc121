import { Refusal } from "../../core/base/errors.ts";
import { count, excerpt } from "../../core/base/text.ts";
import { importAdaptFolder, isAdaptFolder } from "../../core/mine/import/adapt.ts";
import type { ImportReport } from "../../core/mine/import/report.ts";
import type { Damage } from "../../core/store/jsonl.ts";
import { statOf, userPath } from "../../core/store/paths.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson, warn, warnDamage } from "../output.ts";
import { printTable } from "../table.ts";

function importPath(path: string, onDamage: (damage: Damage) => void): Promise<ImportReport> {
  if (!statOf(path)) throw new Refusal(`there is nothing at ${path}.`);
  if (isAdaptFolder(path)) return importAdaptFolder(path, onDamage);
  throw new Refusal(`${path} is not a claude-adapt-rules or claude-learn folder, which holds rules/ledger.json.`);
}

export default defineCommand({
  args: ["PATH"],
  details: "PATH is a claude-adapt-rules or claude-learn folder. Its rules, quotes, queue and archive are copied " +
    "into your private store, and it is left as it is. Importing again adds only what is new.",
  flags: { json: JSON_FLAG },
  example: "trimwrit rule import ~/.claude-adapt-rules",
  async run({ args: [path = ""], flags }): Promise<number> {
    const damage: Damage[] = [];
    const report = await importPath(userPath(Deno.cwd(), path), (line) => damage.push(line));
    const { rules, unchanged, quotes, remarks, transcripts, skipped, warnings } = report;
    warnDamage(damage);
    for (const text of [...warnings, ...skipped.map((reason) => `left out ${reason}`)]) warn(text);
    if (flags.json) printJson(report);
    else {
      const rows = rules.map(({ id, from, scope, status, text }) => [id, from, scope, status, excerpt(text, 60)]);
      if (rows.length > 0) printTable(["rule", "was", "scope", "status", "text"].map((title) => ({ title })), rows);
      const added = [count(rules.length, "rule"), count(quotes, "quote"), count(remarks, "remark")].join(", ");
      print(`imported ${added} and ${count(transcripts, "transcript")}; ${count(unchanged, "rule")} already here`);
    }
    return skipped.length > 0 ? EXIT.finding : EXIT.done;
  },
});
