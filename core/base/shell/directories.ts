import { pathsOf } from "./disk.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./reading.ts";
import type { Dirs } from "./scope.ts";
import { type Value, withText } from "./value.ts";

const GIT_MAKERS =
  "-b -B -o -c -j -u --branch --origin --config --jobs --depth --filter --reference --template --separate-git-dir " +
  "--shallow-since --initial-branch --reason";

/** A call of git as the folders of its `-C`, its subcommand, and the words after that. */
export function splitGit(args: Value[]): { folders: Value[]; verb?: string; rest: Value[] } {
  const read = readOptions(args, "-C -c --git-dir --work-tree --namespace", { stopAtOperand: true });
  const [verb, ...rest] = read.operands;
  return { folders: read.values("-C"), verb: verb?.text, rest };
}

function cloned([from, to]: Value[]): Value[] {
  const name = from?.text.split(/[/:]/).findLast((piece) => piece && piece !== ".git")?.replace(/\.git$/, "");
  return to ? [to] : from && name ? [withText(from, name)] : [];
}

function madeByGit(verb: string | undefined, operands: Value[]): Value[] {
  if (verb === "clone") return cloned(operands);
  if (verb === "init") return operands.slice(0, 1);
  return verb === "worktree" && operands[0]?.text === "add" ? operands.slice(1, 2) : [];
}

/** The directories that the call creates, into which a later `cd` is taken to succeed. */
export function directoriesMade({ program, args, scope: { dirs } }: Call): Dirs {
  if (program === "git") {
    const { folders, verb, rest } = splitGit(args);
    return madeByGit(verb, readOptions(rest, GIT_MAKERS).operands)
      .flatMap((word) => pathsOf(word, folders.reduce((from, to) => pathsOf(to, from), dirs)));
  }
  if (program === "mkdir") return readOptions(args, "-m --mode").operands.flatMap((word) => pathsOf(word, dirs));
  if (program !== "gh" || args[0]?.text !== "repo" || args[1]?.text !== "clone") return [];
  const { operands, separator } = readOptions(args.slice(2), "-u --upstream-remote-name");
  return cloned(operands.slice(0, separator ?? undefined)).flatMap((word) => pathsOf(word, dirs));
}
