// Which gates the client would start. A gate in a settings file that it skips is installed, and not on.
import { readConfig } from "../config.ts";
import type { Gate } from "../gate.ts";
import { GATES } from "../../registry.ts";
import { installedIn, type InstalledScope } from "./install.ts";
import { readSettings, settingsFile } from "../../../core/host/installer.ts";
import { host } from "../../../core/host/registry.ts";
import type { Scope, Settings } from "../../../core/host/settings.ts";

/** What `install` has written into the settings files that the client loads. */
export function loadedScopes(settings: Settings): InstalledScope[] {
  return settings.files.flatMap(({ scope, path, fault }) =>
    fault || scope === "managed" ? [] : [installedIn(scope, path)]
  );
}

/** The same, with only the gates that would refuse: the client starts them, and they are not set to warn. */
export async function enforcingScopes(projectDir: string): Promise<InstalledScope[]> {
  const settings = readSettings(projectDir);
  const isTrusted = ({ path }: InstalledScope): boolean => !settings.untrusted?.some((one) => one.path === path);
  const scopes = settings.hooksOff ? [] : loadedScopes(settings).filter(isTrusted);
  const installed = GATES.filter(({ name }) => scopes.some(({ gates }) => gates.includes(name)));
  if (installed.length === 0) return [];
  const config = await readConfig(projectDir, projectDir);
  const refusing = new Set<string>();
  for (const gate of installed) if ((await config.resolve(gate)).values.mode !== "warn") refusing.add(gate.name);
  return scopes.map((scope) => ({ ...scope, gates: scope.gates.filter((name) => refusing.has(name)) }));
}

/** A warning when the client would start none of the gates in this scope's settings, else null. */
export function whyNotStarted(scope: Scope, projectDir: string): string | null {
  const settings = readSettings(projectDir);
  const fault = settings.files.find(({ path }) => path === settingsFile(scope, projectDir))?.fault;
  if (fault) return `these gates will not run yet: ${fault}, so ${host.title} skips the whole file.`;
  const off = settings.hooksOff;
  if (off) return `these gates will not run while ${off} is set.`;
  const waiting = settings.untrusted?.find(({ path }) => path === settingsFile(scope, projectDir));
  return waiting ? `${host.title} skips these hooks, without a word, until you trust them. ${waiting.fix}` : null;
}

/** The gates whose plugins the settings turn on. */
export function pluginGates(settings: Settings): Gate[] {
  return GATES.filter(({ name }) => settings.configured.plugins.includes(`${name}@trimwrit`));
}

/** The gates that are on in a project, through `install` or as plugins. */
export function gatesSwitchedOn(settings: Settings): Gate[] {
  const [installed, plugins] = [loadedScopes(settings).flatMap(({ gates }) => gates), pluginGates(settings)];
  return GATES.filter((gate) => installed.includes(gate.name) || plugins.includes(gate));
}
