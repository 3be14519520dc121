import type { Enforcers } from "../../core/host/settings.ts";

/** The words of a text that could be a path, a file name or a plugin's name. */
function namesIn(text: string): string[] {
  const tokens = text.replaceAll("\\", "/").match(/[\w./-]{1,300}/g) ?? [];
  return tokens.map((token) => token.replace(/\.+$/, ""));
}

/** Whether a name is a path under one of the folders. A document enforces nothing, wherever it lies. */
function isEnforcerPath(name: string, folders: readonly string[]): boolean {
  if (/\.(?:md|mdx|txt|rst)$/i.test(name) || name.endsWith("/") || name.includes("/memory")) return false;
  return folders.some((folder) => `/${name}`.includes(`/${folder.replace(/^\.?\/|\/$/g, "")}/`));
}

/** The files that a hook command runs, and the gates of `trimwrit gate NAME...`. */
function programsOf(command: string): string[] {
  const words = namesIn(command);
  const files = words.filter((word) => /\/|\.[a-z]\w*$/.test(word) && !/^\/(?:usr|bin|dev|opt)\//.test(word));
  const gates = words.includes("gate") ? words.slice(words.indexOf("gate") + 1) : [];
  return [...files.map((file) => file.split("/").at(-1)!), ...gates].filter((name) => /^\w/.test(name));
}

/** The names of these hooks and plugins. */
export function enforcersIn({ commands, plugins }: Enforcers): Set<string> {
  return new Set([...commands.flatMap(programsOf), ...plugins.map((id) => id.split("@")[0]!)]);
}

/** Whether a text names a path under one of the folders, or a hook or an enabled plugin that applies in the project. */
export async function namesEnforcer(text: string, folders: readonly string[], projectDir: string): Promise<boolean> {
  const names = namesIn(text);
  if (names.some((name) => isEnforcerPath(name, folders))) return true;
  const { readSettings } = await import("../../core/host/installer.ts");
  const installed = enforcersIn(readSettings(projectDir).configured);
  return names.some((name) => installed.has(name.split("/").at(-1)!));
}
