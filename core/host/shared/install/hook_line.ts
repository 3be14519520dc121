// The command of a hook as one shell line. A line is known again by its exact text, so a change needs an upgrade step.
import { launcherPath, SHELL_STATE_DIR } from "../../../base/install/launcher.ts";
import { PLATFORM } from "../../../base/platform.ts";
import { powerShellQuote, shellQuote } from "../../../base/shell/quote.ts";
import type { HostName } from "../../host.ts";

/**
 * One line for both kinds of shell, since a committed file cannot know which will read it. PowerShell ends the first
 * string at `\"`, and so takes all from `<#` to `#>` for a comment. For sh the comment starts at `#>`.
 */
function forBothShells(sh: string, powerShell: string): string {
  return `echo "\\" <#" >/dev/null; ${sh} #> >$null; ${powerShell}`;
}

/** A committed file names no path of one machine: it tries the launcher, then the PATH. */
const SH_FINDS = `PATH="${SHELL_STATE_DIR}/bin:$PATH"; command -v trimwrit >/dev/null`;
const POWERSHELL_FINDS = '$twHome = $env:TRIMWRIT_HOME; if (!$twHome) { $twHome = "$HOME/.trimwrit" }; ' +
  '$tw = Get-Command "$twHome/bin/trimwrit", trimwrit -Type Application -ErrorAction Ignore';

/**
 * Runs `trimwrit gate` with these words, and is silent where there is no trimwrit. Any failure becomes `failure`, since
 * another program of that name may give a code that blocks the user's tools.
 */
export function portableLine(words: readonly string[], failure: number): string {
  const call = `gate ${words.join(" ")}`;
  return forBothShells(
    `${SH_FINDS} || exit 0; trimwrit ${call} || exit ${failure}`,
    `${POWERSHELL_FINDS}; if ($tw) { & @($tw)[0] ${call}; if ($LASTEXITCODE) { exit ${failure} } }; exit 0`,
  );
}

/** Undoes `portableLine`. Null for anyone else's command. */
export function portableWords(line: string): string[] | null {
  const [, call, failure] = /; trimwrit gate ([\w -]+) \|\| exit ([01]) #>/.exec(line) ?? [];
  const words = call?.split(" ");
  return words && line === portableLine(words, Number(failure)) ? words : null;
}

const HINT = JSON.stringify({
  systemMessage: "This project guards its agent with trimwrit, which is not on your PATH, so its gates are off. " +
    "Install it, or ask your team how.",
});

/** Says that trimwrit is absent, and starts no program. */
export const HINT_LINE = forBothShells(
  `${SH_FINDS} || echo '${HINT}'`,
  `${POWERSHELL_FINDS}; if (!$tw) { '${HINT}' }; exit 0`,
);

function launcherWord(): string {
  return PLATFORM.posix ? shellQuote(launcherPath()) : `& ${powerShellQuote(launcherPath())}`;
}

/** For a host that takes no list of arguments. It fails with `failure`, since other codes would refuse every call. */
export function hookLine(name: HostName, words: readonly string[], portable: boolean, failure: number): string {
  if (portable) return portableLine(["--host", name, ...words], failure);
  return `${launcherWord()} gate --host ${name} ${words.join(" ")}${
    PLATFORM.posix ? ` || exit ${failure}` : "; exit 0"
  }`;
}

/** Settings that were copied from another machine name its launcher. */
export function isAnyLauncher(path: string): boolean {
  return path === launcherPath() || /[\\/]\.trimwrit[\\/]bin[\\/]trimwrit(?:\.exe)?$/.test(path);
}

/** Undoes `hookLine`. Null for anyone else's command. */
export function readHookLine(name: HostName, line: unknown): { words: string[]; launcher: string | null } | null {
  if (typeof line !== "string") return null;
  const [flag, named, ...listed] = portableWords(line) ?? [];
  if (flag === "--host" && named === name) return { words: listed, launcher: null };
  const [program = "", rest = ""] = line.split(` gate --host ${name} `);
  const words = /^([\w -]+)(?: \|\||;) exit [01]$/.exec(rest)?.[1]?.split(" ");
  if (!words) return null;
  if (program === launcherWord()) return { words, launcher: launcherPath() };
  return isAnyLauncher(program.replace(/'$/, "")) ? { words, launcher: program } : null;
}

/** What starts a line, as the host would. */
export function shellArgv(line: string): string[] {
  return PLATFORM.posix ? ["/bin/sh", "-c", line] : ["powershell", "-NoProfile", "-Command", line];
}
