// The command of a hook, for a host that takes one shell line and no list of arguments.
import { launcherPath, SHELL_STATE_DIR } from "../base/install/launcher.ts";
import { shellQuote } from "../base/shell/quote.ts";
import type { HostName } from "./host.ts";

const WINDOWS = Deno.build.os === "windows";

/** A committed file names no path of one machine: it tries the launcher, then the PATH. */
export const PORTABLE_PROGRAM = `PATH="${SHELL_STATE_DIR}/bin:$PATH" trimwrit`;

function programFor(portable: boolean): string {
  if (portable) return PORTABLE_PROGRAM;
  return WINDOWS ? `& '${launcherPath().replaceAll("'", "''")}'` : shellQuote(launcherPath());
}

/** It exits with `failure` when the program is missing, since other codes would refuse the user's every call. */
export function hookLine(name: HostName, words: readonly string[], portable: boolean, failure: number): string {
  const ending = WINDOWS && !portable ? "; exit 0" : ` || exit ${failure}`;
  return `${programFor(portable)} gate --host ${name} ${words.join(" ")}${ending}`;
}

/** Undoes `hookLine`. Null for anyone else's command. Settings that were copied from another machine name its launcher. */
export function readHookLine(name: HostName, line: unknown): { words: string[]; launcher: string | null } | null {
  const [program = "", rest = ""] = typeof line === "string" ? line.split(` gate --host ${name} `) : [];
  const words = /^([\w -]+)(?: \|\||;) exit [01]$/.exec(rest)?.[1]?.split(" ");
  if (!words) return null;
  if (program === PORTABLE_PROGRAM) return { words, launcher: null };
  if (program === programFor(false)) return { words, launcher: launcherPath() };
  return /[\\/]\.trimwrit[\\/]bin[\\/]trimwrit(?:\.exe)?'?$/.test(program) ? { words, launcher: program } : null;
}

/** What starts a line, as the host would. */
export function shellArgv(line: string): string[] {
  return line.startsWith("& ") ? ["powershell", "-NoProfile", "-Command", line] : ["sh", "-c", line];
}
