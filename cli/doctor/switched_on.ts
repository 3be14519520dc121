import { enabledPlugins, type SettingsLayer } from "../../core/host/permissions/layers.ts";
import { installedGates } from "../../gates/install/install.ts";
import type { Gate } from "../../gates/kit/gate.ts";
import { GATES } from "../../gates/registry.ts";

/** The gates whose plugins the settings turn on. */
export function pluginGates(layers: readonly SettingsLayer[]): Gate[] {
  const enabled = enabledPlugins(layers);
  return GATES.filter(({ name }) => enabled.includes(`${name}@trimwrit`));
}

/** The gates that are on in a project, through `install` or as plugins. */
export function gatesSwitchedOn(layers: readonly SettingsLayer[], projectDir: string): Gate[] {
  const [installed, plugins] = [installedGates(projectDir).flatMap(({ gates }) => gates), pluginGates(layers)];
  return GATES.filter((gate) => installed.includes(gate.name) || plugins.includes(gate));
}
