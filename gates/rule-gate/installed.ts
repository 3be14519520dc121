import { Refusal } from "../../core/base/errors.ts";
import { enabledPlugins, readSettingsLayers, type SettingsLayer } from "../../core/host/claude/permissions/layers.ts";
import { parseHooks } from "../../core/host/claude/settings.ts";
import { readText } from "../../core/base/store/files.ts";
import { namesIn } from "./enforcer.ts";

/** The files that a hook command runs, and the gates of `trimwrit gate NAME...`. */
function programsOf(command: string): string[] {
  const words = namesIn(command);
  const files = words.filter((word) => /\/|\.[a-z]\w*$/.test(word) && !/^\/(?:usr|bin|dev|opt)\//.test(word));
  const gates = words.includes("gate") ? words.slice(words.indexOf("gate") + 1) : [];
  return [...files.map((file) => file.split("/").at(-1)!), ...gates].filter((name) => /^\w/.test(name));
}

function hookNames(path: string): string[] {
  try {
    const handlers = parseHooks(readText(path), path).map(({ handler }) => handler);
    return handlers.flatMap(({ command = "", args = [] }) => programsOf([command, ...args].join(" ")));
  } catch (error) {
    // The client runs no hook from a file that it cannot read.
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** The names of the hooks and the enabled plugins that apply in a project. */
export function installedEnforcers(projectDir: string): Set<string> {
  return enforcersIn(readSettingsLayers(projectDir));
}

export function enforcersIn(files: readonly SettingsLayer[]): Set<string> {
  const layers = files.filter(({ fault }) => fault === null);
  const plugins = enabledPlugins(layers).map((id) => id.split("@")[0]!);
  return new Set([...layers.flatMap(({ path }) => hookNames(path)), ...plugins]);
}
