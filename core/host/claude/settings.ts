// The settings files that apply in a project, as the client takes them.
import { join } from "@std/path";
import * as v from "valibot";
import { unlessFixable } from "../../base/errors.ts";
import { projectOf } from "../../base/git/project.ts";
import { PLATFORM } from "../../base/platform.ts";
import { readText } from "../../base/store/files.ts";
import { realPath, statOf } from "../../base/store/paths.ts";
import { plainText } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { isRecord } from "../event.ts";
import { type Scope, SCOPES } from "../settings.ts";
import { claudeConfigDir } from "./environment.ts";
import { fatalMistakes } from "./settings_shape.ts";

/** The settings files that apply in a project, weakest first. */
export function settingsPaths(rootDir: string): string[] {
  return [...new Set(SCOPES.map((scope) => settingsFile(scope, rootDir)))];
}

export function settingsFile(scope: Scope, projectDir: string): string {
  if (scope === "user") return join(claudeConfigDir(), "settings.json");
  return join(projectDir, ".claude", scope === "project" ? "settings.json" : "settings.local.json");
}

/** One settings file that exists. With a `fault` it has no values, since the client skips it whole. */
export interface SettingsLayer {
  scope: Scope | "managed";
  path: string;
  values: Record<string, unknown>;
  fault: string | null;
}

/** Where an administrator puts the settings that beat all others. */
const MANAGED_DIR: string = {
  linux: "/etc/claude-code",
  macos: "/Library/Application Support/ClaudeCode",
  windows: "C:\\Program Files\\ClaudeCode",
}[PLATFORM.name];

function managedPaths(folder: string): string[] {
  const dropIns = join(folder, "managed-settings.d");
  const names = statOf(dropIns)?.isDirectory ? Array.from(Deno.readDirSync(dropIns), ({ name }) => name) : [];
  const read = names.filter((name) => name.endsWith(".json") && !name.startsWith(".")).sort();
  return [join(folder, "managed-settings.json"), ...read.map((name) => join(dropIns, name))];
}

/** What the client makes of a settings file with this text. */
export function parseLayer(scope: SettingsLayer["scope"], path: string, text: string): SettingsLayer {
  const broken = (why: string): SettingsLayer => ({ scope, path, values: {}, fault: `${path} ${why}` });
  try {
    const values: unknown = JSON.parse(text.trim() ? text : "{}");
    if (!isRecord(values)) return broken("does not hold a JSON object");
    // What the client does with a bad value in managed settings has not been tried.
    const [mistake] = scope === "managed" ? [] : fatalMistakes(values);
    return mistake ? broken(`has a bad value (${mistake.problem})`) : { scope, path, values, fault: null };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's own message quotes the text around the fault, which may be a secret.
    return broken(`is not valid JSON${/ \(line \d+ column \d+\)$/.exec(error.message)?.[0] ?? ""}`);
  }
}

/** The values of a user's or a project's file. One that is absent or broken has none. */
export function valuesIn(path: string): Record<string, unknown> {
  return readLayer("user", path)[0]?.values ?? {};
}

function readLayer(scope: SettingsLayer["scope"], path: string): SettingsLayer[] {
  return unlessFixable(() => {
    const text = readText(path);
    return text === null ? [] : [parseLayer(scope, path, text)];
  }, (why) => [{ scope, path, values: {}, fault: `${path} cannot be read (${why})` }]);
}

/**
 * The settings files of a project, weakest first. In the home folder, the user's file is not also the project's. In a
 * subfolder or a worktree, the main checkout's local file counts too, and its shared one does not.
 */
export function readSettingsLayers(projectDir: string, managedDir: string = MANAGED_DIR): SettingsLayer[] {
  const [user, project] = [settingsFile("user", projectDir), settingsFile("project", projectDir)];
  const main = projectOf(projectDir).dir;
  const locals = main === realPath(projectDir) ? [projectDir] : [main, projectDir];
  return [
    ...readLayer("user", user),
    ...realPath(project) === realPath(user) ? [] : readLayer("project", project),
    ...locals.flatMap((folder) => readLayer("local", settingsFile("local", folder))),
    ...managedPaths(managedDir).flatMap((path) => readLayer("managed", path)),
  ];
}

/** The strongest layer that sets a top-level key. */
export function layerSetting(layers: readonly SettingsLayer[], key: string): SettingsLayer | undefined {
  return layers.findLast(({ values }) => values[key] !== undefined);
}

/** Whether an administrator has turned on a switch that only managed settings may hold. */
export function managedSwitch(layers: readonly SettingsLayer[], key: string): SettingsLayer | undefined {
  const layer = layerSetting(layers.filter(({ scope }) => scope === "managed"), key);
  return layer?.values[key] === true ? layer : undefined;
}

/** The key and file that stop the hooks of users, projects and plugins from running, or null. */
export function hooksSwitchedOff(layers: readonly SettingsLayer[]): string | null {
  const all = layerSetting(layers, "disableAllHooks");
  if (all?.values.disableAllHooks === true) return `disableAllHooks in ${all.path}`;
  const managed = managedSwitch(layers, "allowManagedHooksOnly");
  return managed ? `allowManagedHooksOnly in ${managed.path}` : null;
}

/** The layers whose hooks run. An administrator's are stopped by the administrator's disableAllHooks alone. */
export function layersThatRunHooks(layers: readonly SettingsLayer[]): SettingsLayer[] {
  const off = hooksSwitchedOff(layers);
  return layers.filter(({ scope }) => !off || (scope === "managed" && !managedSwitch(layers, "disableAllHooks")));
}

/** The plugins that the settings turn on, as `name@marketplace`. */
export function enabledPlugins(layers: readonly SettingsLayer[]): string[] {
  const switches = layers.map(({ values }) => values.enabledPlugins).filter(isRecord).flatMap(Object.entries);
  return [...new Map(switches)].filter(([, enabled]) => enabled === true).map(([id]) => id);
}

const Handler = v.looseObject({ command: v.optional(v.string()), args: v.optional(v.array(v.string())) });
const Group = v.looseObject({ hooks: v.array(Handler) });
const Hooks = v.looseObject({ hooks: v.optional(v.record(v.string(), v.array(Group)), {}) });

/** One handler of a settings file, with the event and the rest of the group (its matcher) that it is listed under. */
export interface HookEntry {
  event: string;
  group: Record<string, unknown>;
  handler: v.InferOutput<typeof Handler>;
}

/** The hooks in the text of a settings file. Refuses a text that the client would skip. */
export function parseHooks(text: string | null, source: string): HookEntry[] {
  const { hooks } = validateJson(Hooks, plainText(text ?? "").trim() || "{}", source);
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.flatMap(({ hooks: handlers, ...group }) => handlers.map((handler) => ({ event, group, handler })))
  );
}

/** The text of a settings file that holds these hooks and nothing else. */
export function hooksText(entries: readonly HookEntry[]): string {
  const byEvent = [...Map.groupBy(entries, ({ event }) => event)];
  const groups = byEvent.map(([event, listed]) => [
    event,
    listed.map(({ group, handler }) => ({ ...group, hooks: [handler] })),
  ]);
  return `${JSON.stringify({ hooks: Object.fromEntries(groups) }, null, 2)}\n`;
}
