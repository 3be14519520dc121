import { creationOf } from "./creation.ts";
import { pathsOf } from "./disk.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./reading.ts";
import type { Dirs } from "./scope.ts";
import type { Value } from "./value.ts";

/** A call of git as the folders of its `-C`, its subcommand, and the words after that. */
export function splitGit(words: Value[]): { folders: Value[]; verb?: string; args: Value[] } {
  const read = readOptions(words, "-C -c --git-dir --work-tree --namespace", { stopAtOperand: true });
  const [verb, ...args] = read.operands;
  return { folders: read.values("-C"), verb: verb?.text, args };
}

/** The directories that the call creates, into which a later `cd` is taken to succeed. */
export function directoriesMade(call: Call): Dirs {
  const { program, args, scope: { dirs } } = call;
  if (program === "mkdir") return readOptions(args, "-m --mode").operands.flatMap((word) => pathsOf(word, dirs));
  const git = program === "git" ? splitGit(args) : null;
  const path = creationOf(call, git)?.path;
  return path ? pathsOf(path, git?.folders.reduce((from, to) => pathsOf(to, from), dirs) ?? dirs) : [];
}
