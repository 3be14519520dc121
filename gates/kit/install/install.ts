import { dirname } from "@std/path";
import { orRefusal, Refusal } from "../../../core/base/errors.ts";
import { stableCommand } from "../../../core/base/install/launcher.ts";
import {
  forgetInstallation,
  installations,
  recordInstallation,
  withInstallLock,
} from "../../../core/base/install/record.ts";
import { readExact, writeAtomic } from "../../../core/base/store/files.ts";
import { statOf } from "../../../core/base/store/paths.ts";
import type { HostName } from "../../../core/host/host.ts";
import { GATES } from "../../registry.ts";
import { handlersIn, settingsFile, withHooks } from "../../../core/host/installer.ts";
import type { Handler, Scope } from "../../../core/host/settings.ts";
import { host } from "../../../core/host/registry.ts";
import { wantedHooks } from "../subscriptions.ts";

/** The kind under which a host's settings files are in the record of installations. */
export function settingsKind(name: HostName = host.name): string {
  return name === "claude" ? "settings" : `${name}-settings`;
}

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
  handlers: Handler[];
  /** Why the file cannot be read, or null. */
  fault: string | null;
}

function namesIn(placed: readonly Handler[]): string[] {
  return [...new Set(placed.flatMap(({ gates }) => gates))].sort();
}

/** The gates that `install` has written into one settings file. */
export function installedIn(scope: Scope, path: string): InstalledScope {
  const handlers = orRefusal(() => handlersIn(readExact(path)?.trim() || "{}", path));
  if (handlers instanceof Refusal) return { scope, path, gates: [], handlers: [], fault: handlers.message };
  return { scope, path, gates: namesIn(handlers), handlers, fault: null };
}

/** The gates that `install` has switched on for a project, for each scope. Plugins are not among them. */
export function installedGates(projectDir: string): InstalledScope[] {
  return host.scopes.map((scope) => installedIn(scope, settingsFile(scope, projectDir)));
}

interface Edit {
  path: string;
  /** From the gates that the file has, those that it is to have. */
  choose(present: string[]): string[];
  /** Whether handlers are written with no path. Without it they keep the form that they have. */
  portable?: boolean;
}

function applyEdit({ path, choose, portable }: Edit, dryRun: boolean): SettingsChange {
  const before = readExact(path);
  const blank = (before ?? "").trim() === "";
  const text = blank ? "{}\n" : before!;
  const placed = handlersIn(text, path);
  const [present, wanted] = [namesIn(placed), new Set(choose(namesIn(placed)))];
  const added = [...wanted].filter((name) => !present.includes(name));
  const removed = present.filter((name) => !wanted.has(name));

  const item = { kind: settingsKind(), place: path };
  const recorded = installations().find(({ kind, place }) => kind === item.kind && place === path);
  // What is needed to give the original back: the host's notes, and `:made` (`file` or `folder`) or `:blank` (the text)
  // when there was no JSON to start from.
  const details = { ...placed.length > 0 ? recorded?.details : {} };
  if (before === null) details[":made"] = statOf(dirname(path)) ? "file" : "folder";
  else if (blank) details[":blank"] = before;

  // An uninstall that finds nothing to remove must not bring the other handlers up to date.
  const isPortable = portable ?? placed.some(({ launcher }) => launcher === null);
  const edited = portable !== undefined || removed.length > 0
    ? withHooks(text, path, wantedHooks(wanted, placed), isPortable, details)
    : text;
  const bare = edited.trim() === "{}";
  const after = bare && details[":made"] ? null : bare ? details[":blank"] ?? edited : edited;
  const change = { path, before, after, added, removed };
  if (dryRun) return change;

  if (wanted.size > 0) recordInstallation({ ...item, details });
  if (portable !== undefined) stableCommand();
  if (after !== null && after !== before) writeAtomic(path, after);
  if (after === null && before !== null) {
    // Through a link, it is the file behind it that we made.
    Deno.removeSync(Deno.realPathSync(path));
    const folder = dirname(path);
    if (details[":made"] === "folder" && [...Deno.readDirSync(folder)].length === 0) Deno.removeSync(folder);
  }
  if (wanted.size === 0) forgetInstallation(item);
  return change;
}

function run(edit: Edit, dryRun: boolean): SettingsChange {
  return dryRun ? applyEdit(edit, true) : withInstallLock(() => applyEdit(edit, false));
}

/** Adds gates to a scope's settings, and brings the handlers that are there up to date. */
export function installGates(
  names: readonly string[],
  scope: Scope,
  projectDir: string,
  dryRun: boolean,
): SettingsChange {
  if (!host.scopes.includes(scope)) {
    throw new Refusal(`${host.title} has no ${scope} settings. Give --scope ${host.scopes.join(" or ")}.`);
  }
  for (const { name, events } of GATES.filter(({ name }) => names.includes(name))) {
    const why = host.hooks.whyNotServed?.(events);
    if (why) throw new Refusal(`${name} cannot work in ${host.title}: ${why}. Nothing was installed.`);
  }
  const choose = (present: string[]): string[] => [...present, ...names];
  return run({ path: settingsFile(scope, projectDir), choose, portable: scope === "project" }, dryRun);
}

/** Takes gates out of a settings file. */
export function uninstallGates(names: readonly string[] | "all", path: string, dryRun: boolean): SettingsChange {
  const choose = (present: string[]): string[] => names === "all" ? [] : present.filter((one) => !names.includes(one));
  return run({ path, choose }, dryRun);
}
