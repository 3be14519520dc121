import { Refusal } from "../../core/base/errors.ts";
import type { Ruling } from "../../core/host/claude/permissions/bash.ts";
import { decide, eventOf, parseCall } from "../../core/host/claude/permissions/decide.ts";
import { hooksSwitchedOff, readSettingsLayers } from "../../core/host/claude/settings.ts";
import { type MergedSettings, mergeSettings } from "../../core/host/claude/permissions/merge.ts";
import { type PermissionRule, suspectRules } from "../../core/host/claude/permissions/rules.ts";
import { EFFECTS } from "../../core/host/claude/permissions/syntax.ts";
import { displayPath, statOf, userPath } from "../../core/base/store/paths.ts";
import { readSettings } from "../../core/host/installer.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { readConfig } from "../../gates/kit/config.ts";
import { type Gate, handles } from "../../gates/kit/gate.ts";
import { withOwnFiles } from "../../gates/kit/own_files.ts";
import { type Outcome, runGate } from "../../gates/kit/run_gate.ts";
import { Simulation } from "../../gates/kit/simulation.ts";
import { gatesSwitchedOn } from "../../gates/kit/install/switched_on.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";
import type { RulingJson } from "../json.ts";

const COLORS = { deny: "red", ask: "yellow", allow: "green" } as const;
const ACTIONS = { refuse: "would refuse it", ask: "would ask", warn: "would only warn", crash: "would crash" };

interface Objection {
  gate: string;
  /** `warn` and `crash` let the call through. */
  action: "refuse" | "ask" | "warn" | "crash";
  reason: string;
}

function objectionOf({ gate: { name: gate }, config, result, mistake, breakdown }: Outcome): Objection[] {
  const reason = breakdown?.detail ?? mistake ?? (result.refuse ?? result.ask)?.reason;
  if (reason === undefined) return [];
  if (!result.refuse && !result.ask) return [{ gate, action: "crash", reason }];
  if (config.values.mode === "warn") return [{ gate, action: "warn", reason }];
  return [{ gate, action: result.refuse ? "refuse" : "ask", reason }];
}

/** What these gates, as they are configured, would say of the first call of a session. Nothing is run or recorded. */
async function objectionsTo(event: HookEvent, gates: readonly Gate[], projectDir: string): Promise<Objection[]> {
  const files = await readConfig(projectDir, projectDir);
  const context = new Simulation(projectDir, Deno.env.toObject()).contextFor(event);
  const concerned = withOwnFiles(gates).filter((gate) => handles(gate, event));
  return (await Promise.all(concerned.map((gate) => runGate(gate, event, files, context)))).flatMap(objectionOf);
}

function printMerge({ layers, permissions, env, settings }: MergedSettings, dir: string): void {
  if (layers.length === 0) return print("There is no settings file here, so the client's defaults apply.");
  const section = (title: string, rows: [string, string, string][]): void => {
    if (rows.length === 0) return;
    print(title, "bold");
    const cells = rows.map(([kind, file, text]) => [kind, displayPath(dir, file), text]);
    printTable([{ gap: 2 }, { gap: 2 }, { gap: 2 }], cells);
  };
  section("Layers, weakest first", layers.map(({ scope, file, fault }) => [scope, file, fault ? "skipped" : ""]));
  const rules = EFFECTS.flatMap((effect) => permissions[effect].map((entry) => ({ effect, ...entry })));
  section("\nPermissions", rules.map(({ effect, rule, file }) => [effect, file, rule]));
  section("\nEnvironment (names only)", env.map(({ name, file }) => [name, file, ""]));
  section("\nOther settings", settings.map(({ key, value, file }) => [key, file, JSON.stringify(value)]));
}

function printRuling({ rule, parts }: Ruling, dir: string): void {
  const cite = ({ text, layer }: PermissionRule): string => `${text} in ${displayPath(dir, layer.path)}`;
  if (rule) print(`${rule.effect}: by ${cite(rule)}`, COLORS[rule.effect]);
  else print("default: no rule decides. The permission mode does: normally a read runs, and anything else asks.");
  if (rule?.effect === "allow" && rule.layer.scope === "project") {
    print("A project's allow rule counts only once its folder is trusted in Claude Code.", "dim");
  }
  if (parts.length < 2) return;
  const rows = parts.map(({ command, rule }) => [rule?.effect ?? "default", command, rule ? cite(rule) : ""]);
  printTable([{ gap: 2 }, { gap: 2 }, { gap: 2 }], rows);
}

function printGates(objections: readonly Objection[], installed: number, off: string | null): void {
  if (installed === 0) print("No gate is on here.");
  else if (off) print(`No gate runs, because of ${off}.`, "yellow");
  else if (objections.length === 0) print("No installed gate would refuse it.");
  for (const { gate, action, reason } of objections) print(`${gate} ${ACTIONS[action]}: ${reason}`, "yellow");
}

function rulingJson(rule: PermissionRule | undefined): RulingJson {
  return { decision: rule?.effect ?? "default", rule: rule?.text ?? null, file: rule?.layer.path ?? null };
}

export default defineCommand({
  args: ["[CALL]"],
  details: "Write CALL as in a permission rule: Bash(COMMAND), Edit(PATH), WebFetch(URL) or a tool's name. " +
    "Nothing is run. With no CALL it prints the merged settings, with the names in env and never their values.",
  flags: {
    managed: { type: "text", value: "DIR", help: "Read managed settings from this folder, not the system's" },
    json: JSON_FLAG,
  },
  example: "trimwrit explain 'Bash(git push origin main)'",
  async run({ args: [typed], flags, root: { dir } }): Promise<void> {
    const managed = flags.managed === undefined ? undefined : userPath(Deno.cwd(), flags.managed);
    if (managed && !statOf(managed)?.isDirectory) throw new Refusal(`${managed} is not a folder. Check --managed.`);
    const layers = readSettingsLayers(dir, managed);
    for (const { fault } of layers) if (fault) warn(`${fault}, so the client skips all of it.`);
    suspectRules(layers).forEach(warn);
    if (typed === undefined) {
      return flags.json ? printJson<"explain">(mergeSettings(layers)) : printMerge(mergeSettings(layers), dir);
    }

    const call = parseCall(typed, dir);
    const ruling = decide(layers, call, dir);
    const [gates, off] = [gatesSwitchedOn(readSettings(dir, managed)), hooksSwitchedOff(layers)];
    const objections = off ? [] : await objectionsTo(eventOf(call, dir), gates, dir);
    if (flags.json) {
      return printJson<"explain">({
        ...rulingJson(ruling.rule),
        gates: objections.filter(({ action }) => action === "refuse").map(({ gate }) => gate),
        objections,
        parts: ruling.parts.map(({ command, rule }) => ({ command, ...rulingJson(rule) })),
      });
    }
    printRuling(ruling, dir);
    printGates(objections, gates.length, off);
  },
});
