// How gates are spelt as hooks: in settings files, and in the plugin.
import { isRecord } from "../../event.ts";
import { launcherPath } from "../../../base/install/launcher.ts";
import { PORTABLE_PROGRAM } from "../../hook_line.ts";
import { toPattern } from "../../settings_text.ts";

/**
 * A committed file names no path of one machine: it tries the launcher, then the PATH. Exit 2 would block the user's
 * tools, and another program called trimwrit may give it, so every failure becomes 1.
 */
const PORTABLE = { before: `${PORTABLE_PROGRAM} gate `, after: " || exit 1" };

/** A name from a file goes back into a shell command, so a handler with any other word is not taken for ours. */
const NAME = /^[\w-]+$/;

/** The client's matcher for these tools or sources. Undefined for all of them. */
export function toMatcher(only: readonly string[]): string | undefined {
  // The client compares plain words whole, but searches for a regex anywhere in the name.
  return only.length > 0 && only.every((name) => NAME.test(name)) ? only.join("|") : toPattern(only);
}

/** The keys of a handler that say what it runs. */
export function commandFor(names: readonly string[], portable: boolean): { command: string; args?: string[] } {
  return portable
    ? { command: PORTABLE.before + names.join(" ") + PORTABLE.after }
    : { command: launcherPath(), args: ["gate", ...names] };
}

function wordsOf({ command, args }: Record<string, unknown>): unknown[] {
  if (typeof command !== "string") return [];
  if (Array.isArray(args)) {
    // Settings that were copied from another machine name its launcher.
    const launcher = command === launcherPath() || /[\\/]\.trimwrit[\\/]bin[\\/]trimwrit(?:\.exe)?$/.test(command);
    return launcher && args[0] === "gate" ? args.slice(1) : [];
  }
  const portable = command.startsWith(PORTABLE.before) && command.endsWith(PORTABLE.after);
  return portable ? command.slice(PORTABLE.before.length, -PORTABLE.after.length).trim().split(/ +/) : [];
}

/** The gates that a handler runs, when `install` wrote it. Empty for anyone else's. */
export function gatesOf(handler: unknown): string[] {
  const words = isRecord(handler) ? wordsOf(handler) : [];
  return words.every((word): word is string => typeof word === "string" && NAME.test(word)) ? words : [];
}
