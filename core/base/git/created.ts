import { basename } from "@std/path";
import { knownWord, type ShellCommand, type Word } from "../shell/analysis.ts";
import { readOptions } from "../shell/options.ts";
import { dirsOf, type GitCall, pathFrom } from "./call.ts";

/** A checkout that a command would make. It is not on disk yet when the commands after it are judged. */
interface Creation {
  kind: "worktree" | "repository";
  /** Its top level, once for each directory that the command may run in. */
  tops: string[];
  /** What a clone is made from, as it was given. */
  origin?: Word;
  /** A worktree's branch. */
  branch?: Word;
}

/** What `git worktree add`, `git init`, `git clone`, `gh repo clone` and `gh repo fork --clone` create. */
export function creationOf(command: ShellCommand, call: GitCall | null): Creation | null {
  const tops = (path: Word): string[] => dirsOf(command, call).flatMap((dir) => pathFrom(dir, path) ?? []);
  const clone = (origin: Word | undefined, path?: Word): Creation | null => {
    if (origin === undefined) return null;
    const name = origin.text.split(/[/:]/).findLast((part) => part !== "" && part !== ".git") ?? "";
    return { kind: "repository", origin, tops: tops(path ?? { ...origin, text: name.replace(/\.git$/, "") }) };
  };
  if (command.program === "gh" && command.args[0]?.text === "repo") {
    const read = readOptions(command.args, "-u --upstream-remote-name --org --remote-name");
    const [, verb, origin, path] = read.operands.slice(0, read.separator ?? undefined);
    return verb?.text === "clone" || (verb?.text === "fork" && read.has("--clone")) ? clone(origin, path) : null;
  }
  if (call === null) return null;
  const [first, second, third] = call.operands;
  if (call.verb === "clone") return clone(first, second);
  if (call.verb === "init") return { kind: "repository", tops: tops(first ?? knownWord(".")) };
  if (call.verb !== "worktree" || first?.text !== "add" || second === undefined) return null;
  const branch = call.value("-b", "-B") ?? third ?? { ...second, text: basename(second.text) };
  return { kind: "worktree", tops: tops(second), branch };
}
