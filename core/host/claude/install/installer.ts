import { join } from "@std/path";
import { orRefusal, Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { isRecord } from "../../event.ts";
import { HINT_LINE, shellArgv } from "../../install/hook_line.ts";
import { gatesAtEvent, installerOf } from "../../install/installer.ts";
import { placedIn } from "../../install/settings_text.ts";
import type { Enforcers, Scope, Settings, Switches } from "../../settings.ts";
import {
  enabledPlugins,
  hooksSwitchedOff,
  layerSetting,
  layersThatRunHooks,
  parseHooks,
  parseLayer,
  readSettingsLayers,
  type SettingsLayer,
  userSettingsPath,
} from "../settings.ts";
import { commandFor, gatesOf, toMatcher } from "./handlers.ts";

const DEFAULT_KEPT_DAYS = 30;

export const { handlersIn, withHooks } = installerOf({
  gatesOf,
  perSecond: 1,
  hasAsync: true,
  groupOf: ({ gates, only, timeoutSeconds, async }, portable) => {
    const { command, args } = commandFor(gates, portable);
    const handler = { command, args, timeout: timeoutSeconds || undefined, ...async && { async } };
    return { matcher: toMatcher(only), handler };
  },
  launcherOf: ({ command, args }) => Array.isArray(args) ? String(command) : null,
});

export function settingsFile(scope: Scope, projectDir: string): string {
  if (scope === "user") return userSettingsPath();
  return join(projectDir, ".claude", scope === "project" ? "settings.json" : "settings.local.json");
}

export function commandsIn(text: string | null, source: string): string[] {
  return parseHooks(text, source).flatMap(({ handler }) => {
    const [{ command = "", args = [] }, gates] = [handler, gatesOf(handler)];
    if (command === HINT_LINE) return [];
    return (gates.length > 0 ? ["trimwrit", "gate", ...gates] : [command, ...args]).join(" ");
  });
}

function enforcersIn(layers: readonly SettingsLayer[]): Enforcers {
  const commands = layers.filter(({ fault }) => fault === null).flatMap(({ path }) => {
    const own = orRefusal(() => commandsIn(readText(path), path));
    // The client runs no hook from a file that it cannot read.
    return own instanceof Refusal ? [] : own;
  });
  return { commands, plugins: enabledPlugins(layers) };
}

export function readSettings(projectDir: string, managedDir?: string): Settings {
  const layers = readSettingsLayers(projectDir, managedDir);
  const [hooksOff, configured] = [hooksSwitchedOff(layers), enforcersIn(layers)];
  const days = layerSetting(layers, "cleanupPeriodDays")?.values.cleanupPeriodDays;
  return {
    files: layers.map(({ scope, path, fault }) => ({ scope, path, fault })),
    hooksOff,
    configured,
    running: hooksOff ? enforcersIn(layersThatRunHooks(layers)) : configured,
    keptDays: typeof days === "number" ? days : DEFAULT_KEPT_DAYS,
  };
}

/** What one settings file's values switch on and off, of our plugins and of hooks as a whole. */
function ownSwitches(
  { enabledPlugins, disableAllHooks }: Record<string, unknown>,
): { on: string[]; off: string[] } {
  const plugins = Object.entries(isRecord(enabledPlugins) ? enabledPlugins : {}).filter(([id]) =>
    id.endsWith("@trimwrit")
  );
  const set = (on: boolean): string[] => plugins.flatMap(([id, value]) => (value === true) === on ? id : []);
  return { on: set(true), off: [...set(false), ...disableAllHooks === true ? ["every hook"] : []] };
}

export function switchesIn(text: string, path: string): Switches {
  const { values, fault } = parseLayer("user", path, text);
  if (fault) return { on: [], off: [], fault: `Claude Code skips a whole file for this: ${fault}.` };
  const { on, off } = ownSwitches(values);
  const placed = orRefusal(() => placedIn(text, path, { gatesOf }));
  if (placed instanceof Refusal) return { on, off, fault: 'Its "hooks" would have the wrong shape.' };
  return { on: [...placed.flatMap(gatesAtEvent), ...on], off, fault: null };
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  const { command, args } = commandFor(gates, portable);
  return args ? [command, ...args] : shellArgv(command);
}
