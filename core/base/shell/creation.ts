import { basename } from "@std/path";
import type { Word } from "./analysis.ts";
import { readOptions } from "./options.ts";

/** A checkout that a command would make. It is not on disk yet when the commands after it are judged. */
interface Creation<W> {
  kind: "worktree" | "repository";
  /** Its top level. Without one, it is the directory that the command acts in. */
  path?: W;
  /** What a clone is made from, as it was given. */
  origin?: W;
  /** A worktree's branch. */
  branch?: W;
}

const GIT_VALUED = "-b -B -c -j -o -u --branch --config --depth --filter --jobs --origin --reference --template " +
  "--separate-git-dir --shallow-since --initial-branch --object-format --ref-format --reason";

function clone<W extends Word>([origin, path]: W[]): Creation<W> | null {
  if (!origin) return null;
  const name = origin.text.split(/[/:]/).findLast((part) => part !== "" && part !== ".git") ?? "";
  return { kind: "repository", origin, path: path ?? { ...origin, text: name.replace(/\.git$/, "") } };
}

/** What `git worktree add`, `git init`, `git clone`, `gh repo clone` and `gh repo fork --clone` create. */
export function creationOf<W extends Word>(
  { program, args }: { program: string; args: W[] },
  git: { verb?: string; args: W[] } | null,
): Creation<W> | null {
  if (program === "gh" && args[0]?.text === "repo") {
    const { has, operands, separator } = readOptions(args, "-u --upstream-remote-name --org --remote-name");
    const [, verb, ...words] = operands.slice(0, separator ?? undefined);
    return verb?.text === "clone" || verb?.text === "fork" && has("--clone") ? clone(words) : null;
  }
  if (!git) return null;
  const { value, operands } = readOptions(git.args, GIT_VALUED);
  const [first, path, start] = operands;
  if (git.verb === "clone") return clone(operands);
  if (git.verb === "init") return { kind: "repository", path: first };
  if (git.verb !== "worktree" || first?.text !== "add" || !path) return null;
  return { kind: "worktree", path, branch: value("-b", "-B") ?? start ?? { ...path, text: basename(path.text) } };
}
