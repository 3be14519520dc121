import { orRefusal, Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { isRecord } from "../../event.ts";
import type { Enforcers, Settings, Switches } from "../../settings.ts";
import { HINT_LINE, shellArgv } from "../../shared/install/hook_line.ts";
import { faultIn } from "../../shared/install/hook_table.ts";
import { gatesAtEvent, type HookForm, installerOf, ownRows } from "../../shared/install/installer.ts";
import {
  enabledPlugins,
  hooksSwitchedOff,
  layerSetting,
  layersThatRunHooks,
  parseHooks,
  parseLayer,
  readSettingsLayers,
  type SettingsLayer,
} from "../settings.ts";
import { commandFor, gatesOf, toMatcher } from "./handlers.ts";

const DEFAULT_KEPT_DAYS = 30;

const FORM: HookForm = {
  gatesOf,
  perSecond: 1,
  hasAsync: true,
  groupOf: ({ gates, only, timeoutSeconds, async }, portable) => {
    const { command, args } = commandFor(gates, portable);
    const handler = { command, args, timeout: timeoutSeconds || undefined, ...async && { async } };
    return { matcher: toMatcher(only), handler };
  },
  launcherOf: ({ command, args }) => Array.isArray(args) ? String(command) : null,
};

export const { handlersIn, withHooks } = installerOf(FORM);
export { settingsFile } from "../settings.ts";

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

export function switchesIn(text: string, path: string): Switches {
  const { values: { enabledPlugins: plugins, disableAllHooks }, fault } = parseLayer("user", path, text);
  if (fault) return { on: [], off: [], fault: `Claude Code skips a whole file for this: ${fault}.` };
  const ours = Object.entries(isRecord(plugins) ? plugins : {}).filter(([id]) => id.endsWith("@trimwrit"));
  const set = (on: boolean): string[] => ours.flatMap(([id, value]) => (value === true) === on ? id : []);
  const [on, off] = [set(true), [...set(false), ...disableAllHooks === true ? ["every hook"] : []]];
  if (faultIn(text, path, FORM)) return { on, off, fault: 'Its "hooks" would have the wrong shape.' };
  return { on: [...ownRows(text, FORM).flatMap(gatesAtEvent), ...on], off, fault: null };
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  const { command, args } = commandFor(gates, portable);
  return args ? [command, ...args] : shellArgv(command);
}
