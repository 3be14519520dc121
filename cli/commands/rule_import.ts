import { Refusal } from "../../core/base/errors.ts";
import { count, excerpt } from "../../core/base/text.ts";
import { importAdaptFolder, type ImportReport, isAdaptFolder } from "../../core/mine/import/adapt.ts";
import { type Read, readRules } from "../../core/deliver/retrieval/import/read.ts";
import { saveRules, scopeOf } from "../../core/deliver/retrieval/import/save.ts";
import { openRules } from "../../core/deliver/retrieval/rules.ts";
import { rootFor } from "../../core/rules/write/approve.ts";
import { isGlobalRoot } from "../../core/rules/files/on_demand.ts";
import { starterRules } from "../../core/deliver/starter.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { displayPath, statOf, userPath } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson, warn, warnDamage } from "../output.ts";
import { printTable } from "../table.ts";

function warnAbout(damage: readonly Damage[], { warnings, skipped }: Pick<ImportReport, "warnings" | "skipped">): void {
  warnDamage(damage);
  for (const text of [...warnings, ...skipped.map((reason) => `left out ${reason}`)]) warn(text);
}

async function importAdapt(path: string, json: boolean): Promise<ImportReport> {
  const damage: Damage[] = [];
  const report = await importAdaptFolder(path, damage);
  const { rules, unchanged, quotes, remarks, transcripts } = report;
  warnAbout(damage, report);
  if (json) return report;
  const rows = rules.map(({ id, from, scope, status, text }) => [id, from, scope, status, excerpt(text, 60)]);
  if (rows.length > 0) printTable(["rule", "was", "scope", "status", "text"].map((title) => ({ title })), rows);
  const added = [count(rules.length, "rule"), count(quotes, "quote"), count(remarks, "remark")].join(", ");
  print(`imported ${added} and ${count(transcripts, "transcript")}; ${count(unchanged, "rule")} already here`);
  return report;
}

async function importRead(read: Read, into: Root, here: Root, json: boolean): Promise<ImportReport> {
  const { added, updated, unchanged, damage, skipped } = saveRules(into, read.rules);
  // Opening the index builds it, which spares the next prompt the wait.
  await openRules(here.dir);
  const rules = added.map(({ id, text }) => ({ id, from: id, scope: scopeOf(into), status: "live", text }));
  const none = { quotes: 0, remarks: 0, transcripts: 0, warnings: [] };
  const report = { rules, updated, unchanged, ...none, skipped: [...read.skipped, ...skipped] };
  warnAbout(damage, report);
  if (json) return report;
  const always = added.filter(({ delivery }) => delivery === "always").length;
  print(
    `imported ${count(added.length, "rule")} (${always} always on) into ${displayPath(here.dir, into.ledger)}; ` +
      `${updated.length} updated, ${unchanged} already here`,
  );
  return report;
}

export default defineCommand({
  args: ["PATH"],
  details: "PATH is a JSON Lines file of rules, a Markdown rule or a folder of those: they go into the ledger under " +
    "their own ids, and the context gate delivers them. Or it is a claude-adapt-rules or claude-learn folder: its " +
    "rules, quotes, queue and archive are copied into your private store. PATH is left as it is, and importing " +
    "again brings only what is new. The word starter stands for the starter set.",
  flags: {
    global: { type: "switch", help: "Import JSON Lines or Markdown rules for every project" },
    json: JSON_FLAG,
  },
  example: "trimwrit rule import team-rules.jsonl",
  async run({ args: [typed = ""], flags, root }): Promise<number> {
    const path = userPath(Deno.cwd(), typed);
    const isStarter = typed === "starter";
    if (!isStarter && !statOf(path)) throw new Refusal(`there is nothing at ${path}.`);
    const isAdapt = !isStarter && isAdaptFolder(path);
    if (isAdapt && flags.global) {
      throw new Refusal(`the rules of ${path} have scopes of their own. Leave out --global.`);
    }
    const into = rootFor(flags.global || isGlobalRoot(root) ? "global" : "project", root);
    const read = (): Read => isStarter ? { rules: starterRules(), skipped: [] } : readRules(path);
    const report = await (isAdapt ? importAdapt(path, flags.json) : importRead(read(), into, root, flags.json));
    if (flags.json) printJson<"rule import">(report);
    return report.skipped.length > 0 ? EXIT.finding : EXIT.done;
  },
});
