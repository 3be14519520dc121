// The ways to switch Claude Code's hooks off.
import { isRecord } from "../event.ts";

export const SETTINGS_NAMES: readonly string[] = ["settings.json", "settings.local.json"];

export function switchingOff(program: string, operands: string): string | undefined {
  if (program !== "claude") return undefined;
  return /^plugins? (?:disable|uninstall|remove|marketplace remove)(?= .*trimwrit)/.exec(operands)?.[0];
}

/** What one settings file's values switch on and off, of our plugins and of hooks as a whole. */
export function ownSwitches(
  { enabledPlugins, disableAllHooks }: Record<string, unknown>,
): { on: string[]; off: string[] } {
  const plugins = Object.entries(isRecord(enabledPlugins) ? enabledPlugins : {}).filter(([id]) =>
    id.endsWith("@trimwrit")
  );
  const set = (on: boolean): string[] => plugins.flatMap(([id, value]) => (value === true) === on ? id : []);
  return { on: set(true), off: [...set(false), ...disableAllHooks === true ? ["every hook"] : []] };
}
