import { count } from "../../core/base/text.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { readConfig } from "../../gates/kit/config.ts";
import { OWN_FILES } from "../../gates/kit/own_files.ts";
import { readRefusals, type RefusalRow } from "../../gates/kit/refusal_log.ts";
import { findGate, GATES } from "../../gates/registry.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";
import { refusalLog } from "../refusals.ts";
import type { Json } from "../json.ts";

type Explained = Json["why"]["refusals"][number];

async function explain(row: RefusalRow, fallbackDir: string): Promise<Explained> {
  const gate = GATES.find(({ name }) => name === row.gate);
  if (!gate) return { ...row, config: [], config_problems: [] };
  const files = await readConfig(row.project || fallbackDir, row.cwd || fallbackDir);
  const { values, sources, faults, withheld } = await files.resolve(gate);
  const config = [...sources].map(([key, file]) => ({ key, value: values[key], file }));
  return { ...row, config, config_problems: [...files.unreadable ? [files.unreadable] : [], ...faults, ...withheld] };
}

function printExplained(row: Explained): void {
  const sequel = row.tool || row.action !== "refused" || row.took_effect === null
    ? ""
    : `; the next answer ${row.took_effect ? "passed" : "did not pass either"}`;
  const what = `${row.gate || row.door} ${row.action} ${row.tool || row.event}`;
  print(`${row.at}  ${what} (${row.reason_class}${sequel})`, "bold");
  if (row.cwd) print(`  in ${row.cwd}`, "dim");
  if (row.reason) print(row.reason.replace(/^/gm, "  "));
  for (const { key, value, file } of row.config) print(`  config today: ${key} = ${JSON.stringify(value)} (${file})`);
  if (row.config.length === 0) print("  config today: the defaults", "dim");
  for (const problem of row.config_problems) print(`  config today: ${problem}`, "yellow");
  print();
}

export default defineCommand({
  args: ["[GATE]"],
  flags: { last: { type: "integer", default: 3, min: 1, help: "How many refusals to show" }, json: JSON_FLAG },
  example: "trimwrit why claim-gate --last 10",
  async run({ args: [name], flags, root }): Promise<void> {
    if (name !== undefined && name !== OWN_FILES.name) findGate(name);
    const path = await refusalLog(root);
    const damage: Damage[] = [];
    const rows = readRefusals(path, (line) => damage.push(line), ({ gate }) => name === undefined || gate === name);
    warnDamage(damage);
    const refusals = await Promise.all(rows.slice(-flags.last).reverse().map((row) => explain(row, root.dir)));
    if (flags.json) return printJson<"why">({ log: path, total: rows.length, refusals });
    if (rows.length === 0) return print(`no refusal is recorded in ${path}.`);
    refusals.forEach(printExplained);
    print(`${refusals.length} of ${count(rows.length, "refusal")} in ${path}, newest first.`);
    print(
      'If one was wrong: type "allow once" to the agent, or give the gate "mode": "warn" in ~/.claude/trimwrit-gates.json.',
    );
  },
});
