import type { ShellAnalysis } from "../shell/analysis.ts";
import { PLAIN_PROGRAMS } from "../shell/plain.ts";

/** Git's own subcommands, so never aliases, that change no working file, branch or remote. */
export const ROUTINE_VERBS: readonly string[] = "status diff log show blame grep ls-files rev-parse add".split(" ");

/** Whether a line surely gives the guards of repositories nothing to judge: no write, no script, no gh, routine git. */
export function isRoutine({ commands, writes, unreadable }: ShellAnalysis): boolean {
  return writes.length === 0 && unreadable === null &&
    commands.every(({ program, args: [verb] }) =>
      program === "git"
        ? verb?.known && ROUTINE_VERBS.includes(verb.text)
        : program === "cd" || program !== "gh" && PLAIN_PROGRAMS.has(program)
    );
}
