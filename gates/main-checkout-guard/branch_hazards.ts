// Which local branches a git call would delete, rename or move by force, from its arguments alone.
import type { GitCall } from "../../core/base/git/call.ts";
import { readRefspec } from "../../core/base/git/push.ts";
import { isOn } from "../../core/base/git/verbs.ts";
import type { Word } from "../../core/base/shell/analysis.ts";
import type { Options } from "../../core/base/shell/options.ts";

const HEAD: Word = { text: "HEAD", known: true };
const EVERY: Word = { text: "*", known: true };

function branch(read: Options): Word[] {
  const { operands } = read;
  if (read.has("-r", "--remotes", "-l", "--list") || operands.length === 0) return [];
  if (read.has("-d", "-D", "--delete")) return operands;
  if (read.has("-m", "-M", "--move")) return operands.length === 1 ? [HEAD, ...operands] : operands;
  if (read.has("-c", "-C", "--copy")) return operands.slice(-1);
  return isOn(read, "--force", "-f") ? operands.slice(0, 1) : [];
}

function fullRef({ operands: [ref] }: Options): Word[] {
  if (ref?.text === "HEAD") return [ref];
  return ref?.text.startsWith("refs/heads/") ? [{ ...ref, text: ref.text.slice("refs/heads/".length) }] : [];
}

function fetch(read: Options): Word[] {
  if (isOn(read, "--dry-run")) return [];
  const updates = read.operands.slice(1).map((spec) => readRefspec(spec, isOn(read, "--force", "-f")));
  return updates.filter(({ forced, implicit }) => forced && !implicit).map(({ target }) => target);
}

/** By subcommand. `HEAD` stands for the current branch and `*` for every one. Pushes are read apart. */
export const BRANCH_HAZARDS: ReadonlyMap<string, (read: Options, call: GitCall) => Word[]> = new Map(
  Object.entries<(read: Options, call: GitCall) => Word[]>({
    branch,
    fetch,
    "pull": fetch,
    "checkout": (read) => read.values("-B"),
    "switch": (read) => read.values("-C", "--force-create"),
    "worktree": (read) => read.values("-B"),
    "update-ref": (read) => read.has("--stdin") ? [EVERY] : fullRef(read),
    "symbolic-ref": (read) => read.operands.length > 1 ? fullRef(read).filter(({ text }) => text !== "HEAD") : [],
    "filter-branch": () => [EVERY],
    "filter-repo": (read) => read.has("--analyze", "--dry-run", "--version") ? [] : [EVERY],
  }),
);
