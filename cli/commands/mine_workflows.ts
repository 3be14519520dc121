import { count } from "../../core/base/text.ts";
import { findWorkflows } from "../../core/mine/reports/workflows.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";
import { printTable } from "../table.ts";

export default defineCommand({
  details: "Turns that you corrected, denied or interrupted are left out, and so is the ordinary edit loop.",
  flags: {
    min: { type: "integer", default: 3, min: 2, help: "The fewest turns that must hold a sequence" },
    limit: { type: "integer", default: 20, min: 1, help: "How many sequences to show" },
    here: { type: "switch", help: "Only this project's sessions" },
    json: JSON_FLAG,
  },
  example: "trimwrit mine workflows --min 5",
  run({ flags, root }): void {
    const all = findWorkflows(flags.min, flags.here ? root.dir : undefined);
    const workflows = all.slice(0, flags.limit);
    if (flags.json) return printJson<"mine workflows">({ total: all.length, workflows });
    if (all.length === 0) return print(`no sequence beyond the edit loop occurs in ${flags.min} turns or more.`);
    printTable(
      [{ title: "turns", align: "right" }, { title: "sessions", align: "right" }, { title: "steps", gap: 2 }],
      workflows.map(({ occurrences, sessions, steps }) => [`${occurrences}`, `${sessions}`, steps.join(" > ")]),
    );
    const shown = `${workflows.length} of ${count(all.length, "sequence")}`;
    print(`${shown}. Each is worth a look, and no proof that a skill is due.`);
  },
});
