// Which gates the client would start. A gate in a settings file that it skips is installed, and not on.
import {
  enabledPlugins,
  hooksSwitchedOff,
  readSettingsLayers,
  type SettingsLayer,
} from "../../../core/host/claude/permissions/layers.ts";
import type { Gate } from "../gate.ts";
import { GATES } from "../../registry.ts";
import { installedIn, type InstalledScope, type Scope, settingsFile } from "./install.ts";

/** What `install` has written into the settings files that the client loads. */
export function loadedScopes(layers: readonly SettingsLayer[]): InstalledScope[] {
  return layers.flatMap(({ scope, path, fault }) => fault || scope === "managed" ? [] : [installedIn(scope, path)]);
}

/** The same, and none when a setting stops all hooks. */
export function enforcingScopes(projectDir: string): InstalledScope[] {
  const layers = readSettingsLayers(projectDir);
  return hooksSwitchedOff(layers) ? [] : loadedScopes(layers);
}

/** A warning when the client would start none of the gates in this scope's settings, else null. */
export function whyNotStarted(scope: Scope, projectDir: string): string | null {
  const layers = readSettingsLayers(projectDir);
  const fault = layers.find(({ path }) => path === settingsFile(scope, projectDir))?.fault;
  if (fault) return `these gates will not run yet: ${fault}, so Claude Code skips the whole file.`;
  const off = hooksSwitchedOff(layers);
  return off && `these gates will not run while ${off} is set.`;
}

/** The gates whose plugins the settings turn on. */
export function pluginGates(layers: readonly SettingsLayer[]): Gate[] {
  const enabled = enabledPlugins(layers);
  return GATES.filter(({ name }) => enabled.includes(`${name}@trimwrit`));
}

/** The gates that are on in a project, through `install` or as plugins. */
export function gatesSwitchedOn(layers: readonly SettingsLayer[]): Gate[] {
  const [installed, plugins] = [loadedScopes(layers).flatMap(({ gates }) => gates), pluginGates(layers)];
  return GATES.filter((gate) => installed.includes(gate.name) || plugins.includes(gate));
}
