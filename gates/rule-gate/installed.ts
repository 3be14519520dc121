import { namesIn } from "./enforcer.ts";
import { readSettings } from "../../core/host/installer.ts";
import type { Enforcers } from "../../core/host/settings.ts";

/** The files that a hook command runs, and the gates of `trimwrit gate NAME...`. */
function programsOf(command: string): string[] {
  const words = namesIn(command);
  const files = words.filter((word) => /\/|\.[a-z]\w*$/.test(word) && !/^\/(?:usr|bin|dev|opt)\//.test(word));
  const gates = words.includes("gate") ? words.slice(words.indexOf("gate") + 1) : [];
  return [...files.map((file) => file.split("/").at(-1)!), ...gates].filter((name) => /^\w/.test(name));
}

/** The names of the hooks and the enabled plugins that apply in a project. */
export function installedEnforcers(projectDir: string): Set<string> {
  return enforcersIn(readSettings(projectDir).configured);
}

export function enforcersIn({ commands, plugins }: Enforcers): Set<string> {
  return new Set([...commands.flatMap(programsOf), ...plugins.map((id) => id.split("@")[0]!)]);
}
