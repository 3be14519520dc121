import { dirname, join } from "@std/path";
import { Refusal } from "../../../core/base/errors.ts";
import { userSettingsPath } from "../../../core/host/claude/settings.ts";
import { stableCommand } from "../../../core/base/install/launcher.ts";
import {
  forgetInstallation,
  installations,
  recordInstallation,
  withInstallLock,
} from "../../../core/base/install/record.ts";
import { readExact, writeAtomic } from "../../../core/base/store/files.ts";
import { statOf } from "../../../core/base/store/paths.ts";
import { type Placed, placedIn, SettingsText } from "./settings_text.ts";
import { wantedGroups } from "./wanted.ts";

export const SCOPES = ["user", "project", "local"] as const;
export type Scope = typeof SCOPES[number];

/** The kind under which settings files are in the record of installations. */
export const SETTINGS_KIND = "settings";

/** What was done to one settings file, or in a dry run would be. A text is null when there is no file. */
interface SettingsChange {
  path: string;
  before: string | null;
  after: string | null;
  added: string[];
  removed: string[];
}

/** What one settings file switches on. */
export interface InstalledScope {
  scope: Scope;
  path: string;
  gates: string[];
  handlers: Placed[];
  /** Why the file cannot be read, or null. */
  fault: string | null;
}

export function settingsFile(scope: Scope, projectDir: string): string {
  if (scope === "user") return userSettingsPath();
  return join(projectDir, ".claude", scope === "project" ? "settings.json" : "settings.local.json");
}

function namesIn(placed: readonly Placed[]): string[] {
  return [...new Set(placed.flatMap(({ gates }) => gates))].sort();
}

/** The gates that `install` has written into one settings file. */
export function installedIn(scope: Scope, path: string): InstalledScope {
  try {
    const handlers = placedIn(readExact(path)?.trim() || "{}", path);
    return { scope, path, gates: namesIn(handlers), handlers, fault: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { scope, path, gates: [], handlers: [], fault: error.message };
  }
}

/** The gates that `install` has switched on for a project, for each scope. Plugins are not among them. */
export function installedGates(projectDir: string): InstalledScope[] {
  return SCOPES.map((scope) => installedIn(scope, settingsFile(scope, projectDir)));
}

interface Edit {
  path: string;
  /** From the gates that the file has, those that it is to have. */
  choose(present: string[]): string[];
  /** Whether handlers are written with no path. Without it they keep the form that they have. */
  portable?: boolean;
}

/**
 * `details` holds what is needed to give the original back: the `Empties`, and `:made` (`file` or `folder`) or `:blank`
 * (the text) when there was no JSON to start from.
 */
function plan({ path, choose, portable }: Edit): { change: SettingsChange; details: Record<string, string> | null } {
  const before = readExact(path);
  const blank = (before ?? "").trim() === "";
  const text = blank ? "{}\n" : before!;
  const placed = placedIn(text, path);
  const [present, wanted] = [namesIn(placed), new Set(choose(namesIn(placed)))];
  const added = [...wanted].filter((name) => !present.includes(name));
  const removed = present.filter((name) => !wanted.has(name));

  const recorded = installations().find(({ kind, place }) => kind === SETTINGS_KIND && place === path);
  const details = { ...placed.length > 0 ? recorded?.details : {} };
  if (before === null) details[":made"] = statOf(dirname(path)) ? "file" : "folder";
  else if (blank) details[":blank"] = before;

  const settings = new SettingsText(text, path, details);
  // An uninstall that finds nothing to remove must not bring the other handlers up to date.
  if (portable !== undefined || removed.length > 0) {
    const groups = wantedGroups(wanted, placed, portable ?? placed.some(({ handler }) => !handler.args));
    for (const [event, group] of groups) settings.set(event, group);
    for (const { event } of placed) if (!groups.has(event)) settings.set(event, null);
  }
  const bare = settings.text.trim() === "{}";
  const after = bare && details[":made"] ? null : bare ? details[":blank"] ?? settings.text : settings.text;
  return { change: { path, before, after, added, removed }, details: wanted.size > 0 ? details : null };
}

function carryOut(edit: Edit): SettingsChange {
  const { change, details } = plan(edit);
  const item = { kind: SETTINGS_KIND, place: edit.path };
  const made = installations().find(({ kind, place }) => kind === item.kind && place === item.place)?.details[":made"];
  if (details) recordInstallation({ ...item, details });
  if (edit.portable !== undefined) stableCommand();
  if (change.after !== null && change.after !== change.before) writeAtomic(edit.path, change.after);
  if (change.after === null && change.before !== null) {
    // Through a link, it is the file behind it that we made.
    Deno.removeSync(Deno.realPathSync(edit.path));
    const folder = dirname(edit.path);
    if (made === "folder" && [...Deno.readDirSync(folder)].length === 0) Deno.removeSync(folder);
  }
  if (!details) forgetInstallation(item);
  return change;
}

function run(edit: Edit, dryRun: boolean): SettingsChange {
  return dryRun ? plan(edit).change : withInstallLock(() => carryOut(edit));
}

/** Adds gates to a scope's settings, and brings the handlers that are there up to date. */
export function installGates(
  names: readonly string[],
  scope: Scope,
  projectDir: string,
  dryRun: boolean,
): SettingsChange {
  const choose = (present: string[]): string[] => [...present, ...names];
  return run({ path: settingsFile(scope, projectDir), choose, portable: scope === "project" }, dryRun);
}

/** Takes gates out of a settings file. */
export function uninstallGates(names: readonly string[] | "all", path: string, dryRun: boolean): SettingsChange {
  return run(
    { path, choose: (present) => names === "all" ? [] : present.filter((name) => !names.includes(name)) },
    dryRun,
  );
}
