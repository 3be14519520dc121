import { dirname } from "@std/path";
import { Refusal } from "../../../core/base/errors.ts";
import { stableCommand } from "../../../core/base/install/launcher.ts";
import {
  forgetInstallation,
  installations,
  recordInstallation,
  withInstallLock,
} from "../../../core/base/install/record.ts";
import { readExact, writeAtomic } from "../../../core/base/store/files.ts";
import { statOf } from "../../../core/base/store/paths.ts";
import { subscriptions } from "../subscriptions.ts";
import type { HostName } from "../../../core/host/host.ts";
import { GATES } from "../../registry.ts";
import { handlersIn, settingsFile, withHooks } from "../../../core/host/installer.ts";
import { type Handler, type Hook, type Scope } from "../../../core/host/settings.ts";
import { host } from "../../../core/host/registry.ts";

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
  try {
    const handlers = handlersIn(readExact(path)?.trim() || "{}", path);
    return { scope, path, gates: namesIn(handlers), handlers, fault: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { scope, path, gates: [], handlers: [], fault: error.message };
  }
}

/** The gates that `install` has switched on for a project, for each scope. Plugins are not among them. */
export function installedGates(projectDir: string): InstalledScope[] {
  return host.scopes.map((scope) => installedIn(scope, settingsFile(scope, projectDir)));
}

/** One hook that does the work of all these, which are for one event. */
function joined(all: readonly Hook[]): Hook {
  return {
    event: all[0]!.event,
    gates: [...new Set(all.flatMap(({ gates }) => gates))].sort(),
    only: all.some(({ only }) => only.length === 0) ? [] : [...new Set(all.flatMap(({ only }) => only))],
    timeoutSeconds: Math.max(...all.map(({ timeoutSeconds }) => timeoutSeconds)),
    ...all.every(({ async }) => async) && { async: true },
  };
}

/**
 * The hooks that run these gates. A gate that this version does not know, from a teammate's newer one,
 * stays on the events where it is `placed`, whose matcher and timeout then never shrink.
 */
function wantedHooks(names: ReadonlySet<string>, placed: readonly Handler[]): Hook[] {
  const known = GATES.filter((gate) => names.has(gate.name));
  const isStranger = (name: string): boolean => names.has(name) && !known.some((gate) => gate.name === name);
  const needs: Hook[] = [
    ...placed.filter(({ gates }) => gates.some(isStranger)).map((hook) => ({
      ...hook,
      gates: hook.gates.filter(isStranger),
    })),
    ...known.flatMap((gate) => {
      const counting = host.hooks.hasAsync ? host.hooks.hooksFor(gate.onlyCounts ?? {}) : {};
      return subscriptions([gate])
        .map((need): Hook => ({ ...need, gates: [gate.name], ...need.event in counting && { async: true } }));
    }),
  ];
  return [...Map.groupBy(needs, ({ event }) => event).values()].flatMap((all) => {
    const [waited, others] = [all.filter(({ async }) => !async), all.filter(({ async }) => async)];
    // Where a process is waited for on every call anyway, a second one would only compete with it.
    const parts = waited.some(({ only }) => only.length === 0) ? [all] : [waited, others];
    return parts.filter(({ length }) => length > 0).map(joined);
  });
}

interface Edit {
  path: string;
  /** From the gates that the file has, those that it is to have. */
  choose(present: string[]): string[];
  /** Whether handlers are written with no path. Without it they keep the form that they have. */
  portable?: boolean;
}

/**
 * `details` holds what is needed to give the original back: the host's notes, and `:made` (`file` or `folder`) or `:blank`
 * (the text) when there was no JSON to start from.
 */
function plan({ path, choose, portable }: Edit): { change: SettingsChange; details: Record<string, string> | null } {
  const before = readExact(path);
  const blank = (before ?? "").trim() === "";
  const text = blank ? "{}\n" : before!;
  const placed = handlersIn(text, path);
  const [present, wanted] = [namesIn(placed), new Set(choose(namesIn(placed)))];
  const added = [...wanted].filter((name) => !present.includes(name));
  const removed = present.filter((name) => !wanted.has(name));

  const recorded = installations().find(({ kind, place }) => kind === settingsKind() && place === path);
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
  return { change: { path, before, after, added, removed }, details: wanted.size > 0 ? details : null };
}

function carryOut(edit: Edit): SettingsChange {
  const { change, details } = plan(edit);
  const item = { kind: settingsKind(), place: edit.path };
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
  return run(
    { path, choose: (present) => names === "all" ? [] : present.filter((name) => !names.includes(name)) },
    dryRun,
  );
}
