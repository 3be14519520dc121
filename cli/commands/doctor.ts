import { Refusal } from "../../core/base/errors.ts";
import { type Diagnosis, runChecks } from "../../core/upkeep/doctor/check.ts";
import { planRepair, repair } from "../../core/upkeep/doctor/repair.ts";
import type { RepairPlan } from "../../core/upkeep/doctor/repair_plan.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { defineCommand, EXIT, HOSTS_FLAG, JSON_FLAG } from "../command.ts";
import { printDiff } from "../diff.ts";
import { allChecks } from "../doctor/checks.ts";
import { print, printJson, warn } from "../output.ts";
import { type Cell, printTable } from "../table.ts";
import type { Json } from "../json.ts";
import { hostsInUse } from "../../core/host/all_hosts.ts";

const COLORS = { ok: "green", warn: "yellow", fail: "red" } as const;
const COLUMNS = [{ title: "status" }, { title: "name", gap: 2 }, { title: "detail", gap: 2 }];

function printRepair({ root, renumbered, moves, edits }: RepairPlan, dryRun: boolean): void {
  if (renumbered.length === 0) return print("No id is shared, so there is nothing to renumber.\n");
  for (const { kind, uid, from, to } of renumbered) print(`${kind} ${from} (${uid}) becomes ${to}`);
  for (const { from, to } of moves) print(`${displayPath(root.dir, from)} moves to ${displayPath(root.dir, to)}`);
  edits.forEach(printDiff);
  print(dryRun ? "Nothing was changed.\n" : "Done. Commit the ledger with these files.\n");
}

function repairJson({ renumbered, moves, edits }: RepairPlan, dryRun: boolean): Json["doctor"]["repair"] {
  return { dry_run: dryRun, renumbered, moved: moves, edited: edits.map(({ path }) => path) };
}

function rowsOf({ status, name, detail, fix }: Diagnosis & { name: string }): Cell[][] {
  return [[{ text: status, color: COLORS[status] }, name, detail], ...fix ? [["", "", `fix: ${fix}`]] : []];
}

export default defineCommand({
  details: "Exits 1 when a check fails. It calls no model, runs only trimwrit's own hooks, in scratch folders, " +
    "and changes nothing without --fix.",
  flags: {
    "fix": { type: "switch", help: "First renumber the later of two corrections or rules that share an id" },
    "dry-run": { type: "switch", help: "With --fix: only show the change" },
    "claude": { type: "text", value: "PROGRAM", default: "claude", help: "The Claude Code client" },
    "host": HOSTS_FLAG,
    "json": JSON_FLAG,
  },
  example: "trimwrit doctor --fix",
  async run({ root, flags: { fix, claude, json, host: named, "dry-run": dryRun } }): Promise<number> {
    if (dryRun && !fix) throw new Refusal("--dry-run goes with --fix. Without it, doctor changes nothing.");
    const plan = !fix ? null : dryRun ? planRepair(root) : repair(root);
    if (plan && !json) printRepair(plan, dryRun);
    for (const doubt of plan?.doubts ?? []) warn(doubt);
    const checks = await runChecks(allChecks(root, claude, hostsInUse(root.dir, named)));
    const ok = checks.every(({ status }) => status !== "fail");
    if (json) printJson<"doctor">({ ok, checks, repair: plan && repairJson(plan, dryRun) });
    else printTable(COLUMNS, checks.flatMap(rowsOf));
    return ok ? EXIT.done : EXIT.finding;
  },
});
