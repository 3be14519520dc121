import { join } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import type { Enforcers, Handler, Hook, Scope, Settings, Switches } from "../../settings.ts";
import {
  enabledPlugins,
  hooksSwitchedOff,
  layerSetting,
  layersThatRunHooks,
  parseLayer,
  readSettingsLayers,
  type SettingsLayer,
} from "../permissions/layers.ts";
import { parseHooks, userSettingsPath } from "../settings.ts";
import { ownSwitches } from "../switches.ts";
import { HINT_LINE, shellArgv, withHint } from "../../hook_line.ts";
import { commandFor, gatesOf, toMatcher } from "./handlers.ts";
import { placedIn, type Spelling, toHandler, withGroups } from "../../settings_text.ts";

const DEFAULT_KEPT_DAYS = 30;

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
    try {
      return commandsIn(readText(path), path);
    } catch (error) {
      // The client runs no hook from a file that it cannot read.
      if (error instanceof Refusal) return [];
      throw error;
    }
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

export function handlersIn(text: string, source: string): Handler[] {
  return placedIn(text, source, { gatesOf })
    .map((placed) => toHandler(placed, Array.isArray(placed.handler.args) ? String(placed.handler.command) : null));
}

export function withHooks(
  text: string,
  source: string,
  hooks: Hook[],
  portable: boolean,
  notes: Record<string, string>,
): string {
  const groups = hooks.map(({ event, gates, only, timeoutSeconds, async }) => ({
    event,
    matcher: toMatcher(only),
    handler: {
      ...commandFor(gates, portable),
      ...portable && { args: undefined },
      timeout: timeoutSeconds || undefined,
      ...async && { async },
    },
  }));
  // An event has at most one handler of ours that is waited for, and one that is not.
  const gated = [false, true].reduce((edited, async) => {
    const isOfKind = (handler: Record<string, unknown>): boolean => (handler.async === true) === async;
    const spelling: Spelling = { gatesOf: (handler) => isOfKind(handler) ? gatesOf(handler) : [] };
    return withGroups(edited, source, spelling, groups.filter(({ handler }) => isOfKind(handler)), notes);
  }, text);
  return withHint(gated, source, { gatesOf }, portable && hooks.length > 0, notes);
}

export function noteOnMoved(): null {
  return null;
}

export function switchesIn(text: string, path: string): Switches {
  const { values, fault } = parseLayer("user", path, text);
  if (fault) return { on: [], off: [], fault: `Claude Code skips a whole file for this: ${fault}.` };
  const { on, off } = ownSwitches(values);
  try {
    const handlers = placedIn(text.trim() || "{}", path, { gatesOf })
      .flatMap(({ event, gates }) => gates.map((gate) => `${gate} at ${event}`));
    return { on: [...handlers, ...on], off, fault: null };
  } catch (error) {
    if (error instanceof Refusal) return { on, off, fault: 'Its "hooks" would have the wrong shape.' };
    throw error;
  }
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  const { command, args } = commandFor(gates, portable);
  return args ? [command, ...args] : shellArgv(command);
}
