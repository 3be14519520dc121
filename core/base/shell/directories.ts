import { pathsOf } from "./disk.ts";
import { readOptions, valued } from "./options.ts";
import type { Call } from "./reading.ts";
import type { Dirs } from "./scope.ts";
import { type Value, withText } from "./value.ts";

/** The options that git takes before its subcommand. */
export const GIT = valued("-C -c --git-dir --work-tree --namespace", { stopAtOperand: true });
const GIT_MAKERS = valued(
  "-b -B -o -c -j -u --branch --origin --config --jobs --depth --filter --reference --template --separate-git-dir " +
    "--shallow-since --initial-branch --reason",
);

function cloned([from, to]: Value[]): Value[] {
  const name = from?.text.split(/[/:]/).findLast((piece) => piece && piece !== ".git")?.replace(/\.git$/, "");
  return to ? [to] : from && name ? [withText(from, name)] : [];
}

function byGit(args: Value[], dirs: Dirs): Dirs {
  const { values, operands: [verb, ...rest] } = readOptions(args, GIT);
  const { operands } = readOptions(rest, GIT_MAKERS);
  const made = verb?.text === "clone"
    ? cloned(operands)
    : verb?.text === "init"
    ? operands.slice(0, 1)
    : verb?.text === "worktree" && operands[0]?.text === "add"
    ? operands.slice(1, 2)
    : [];
  return made.flatMap((word) => pathsOf(word, values("-C").reduce((from, to) => pathsOf(to, from), dirs)));
}

/** The directories that the call creates, into which a later `cd` is taken to succeed. */
export function directoriesMade({ program, args }: Call, dirs: Dirs): Dirs {
  if (program === "git") return byGit(args, dirs);
  if (program === "mkdir") {
    return readOptions(args, valued("-m --mode")).operands.flatMap((word) => pathsOf(word, dirs));
  }
  if (program !== "gh" || args[0]?.text !== "repo" || args[1]?.text !== "clone") return [];
  const { operands, separator } = readOptions(args.slice(2), valued("-u --upstream-remote-name"));
  return cloned(operands.slice(0, separator ?? undefined)).flatMap((word) => pathsOf(word, dirs));
}
