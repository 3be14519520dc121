import type { ShellAnalysis } from "../shell/analysis.ts";
import { PLAIN_PROGRAMS } from "../shell/plain.ts";

/** Git's own subcommands, so never aliases, that change no working file, branch or remote. */
export const ROUTINE_VERBS: readonly string[] =
  ("status diff log show blame grep ls-files ls-tree rev-parse rev-list merge-base cat-file describe shortlog add")
    .split(" ");

/** Whether a line surely gives the guards of repositories nothing to judge: no write, no script, no gh, routine git. */
export function isRoutine({ commands, writes, unreadable }: ShellAnalysis): boolean {
  return writes.length === 0 && unreadable === null &&
    commands.every(({ program, args }) => {
      if (program !== "git") return program === "cd" || program !== "gh" && PLAIN_PROGRAMS.has(program);
      const verb = args[args[0]?.text === "-C" && args[1]?.known ? 2 : 0];
      return verb?.known && ROUTINE_VERBS.includes(verb.text);
    });
}

const MAX_WORDS = 100;

/** For text that could not be parsed: the subcommand and arguments after each `git`, with quoting ignored. */
export function looseCommands(text: string): string[][] {
  return text.replace(/\\\n|["'\\]/g, "").split(/[;&|()`\n]/).flatMap((part) => {
    const words = part.trim().split(/\s+/);
    let at = words.findIndex((word) => word === "git" || word.endsWith("/git")) + 1;
    if (at === 0) return [];
    while (words[at]?.startsWith("-")) at += /^(?:-[Cc]|--git-dir|--work-tree)$/.test(words[at]!) ? 2 : 1;
    return [words.slice(at, at + MAX_WORDS)];
  });
}
