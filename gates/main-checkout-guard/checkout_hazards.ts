// What a git call would do to the checkout that it acts on, from its arguments alone.
import { resolve } from "@std/path";
import type { GitCall } from "../../core/base/git/call.ts";
import { ifReachable } from "../../core/base/errors.ts";
import { isOn } from "../../core/base/git/verbs.ts";
import type { Word } from "../../core/base/shell/analysis.ts";
import type { Options } from "../../core/base/shell/options.ts";
import { statOf } from "../../core/base/store/paths.ts";

interface Hazard {
  class: string;
  /** Follows "would". */
  harm: string;
  /** It is harmless when this word is the default branch. */
  unlessDefault?: Word;
}

export const DESTROYS: Hazard = { class: "hub_worktree_destroy", harm: "overwrite or remove files" };
const WRITES: Hazard = { class: "hub_history_write", harm: "write history" };
const SWITCHES: Hazard = { class: "hub_branch_switch", harm: "change the branch" };

const NEW_HEAD = ["-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan", "-d", "--detach", "-t", "--track"];
const OVERWRITING = ["-f", "--force", "--discard-changes", "-m", "--merge", "-p", "--patch", "--pathspec-from-file"];

const isHead = ({ text }: Word): boolean => text === "HEAD" || text === "@";
const isDryRun = (read: Options): boolean => isOn(read, "--dry-run", "-n");
const isForced = (read: Options): boolean => isOn(read, "--force", "-f");
const does = ({ operands }: Options, ...names: string[]): boolean => names.includes(operands[0]?.text ?? "");

/** Git tells a path from a revision by looking. One that is not on disk is told by its spelling. */
function isPath({ text, known }: Word, { places }: GitCall): boolean {
  if (!known || /[~^]|@\{|^(?:origin|upstream|refs)\//.test(text)) return false;
  return /\*|\/$|\.[a-z]\w*$/i.test(text) ||
    places.some((place) => place && ifReachable(() => statOf(resolve(place.dir, text))));
}

function checkout(read: Options, call: GitCall): Hazard | false {
  const { operands, separator } = read;
  const [first] = operands;
  if (read.has(...NEW_HEAD)) return SWITCHES;
  if (read.has(...OVERWRITING) || operands.length > (call.verb === "switch" ? 1 : separator ?? 1)) return DESTROYS;
  if (first === undefined || isHead(first)) return false;
  return { ...isPath(first, call) ? DESTROYS : SWITCHES, unlessDefault: first };
}

function reset(read: Options, call: GitCall): Hazard | false {
  if (read.has("--hard", "--merge", "--keep")) return DESTROYS;
  const [first, ...rest] = read.operands;
  if (first === undefined || isHead(first) || rest.length > 0 || read.separator === 0) return false;
  if (read.has("-p", "--patch", "--pathspec-from-file") || (!read.has("--soft") && isPath(first, call))) return false;
  return { ...WRITES, harm: "move the branch", unlessDefault: first };
}

function merge(read: Options): Hazard | false {
  const last = (...names: string[]): Options["options"][number] | undefined =>
    read.options.findLast(({ name }) => names.includes(name));
  const rebase = last("-r", "--rebase", "--no-rebase");
  const rebases = rebase !== undefined && rebase.name !== "--no-rebase" && rebase.value?.text !== "false";
  const onlyForward = last("--ff-only", "--ff", "--no-ff")?.name === "--ff-only" && !read.has("--no-ff");
  return (!onlyForward || rebases || isOn(read, "--squash") || isOn(read, "--autostash")) && WRITES;
}

function apply(read: Options): Hazard | false {
  const onlyReports = read.has("--check", "--stat", "--numstat", "--summary") && !read.has("--apply");
  return !onlyReports && !read.has("--cached") && DESTROYS;
}

/** By subcommand: what it does that is refused on the main checkout. */
export const CHECKOUT_HAZARDS: ReadonlyMap<string, (read: Options, call: GitCall) => Hazard | false> = new Map(
  Object.entries<(read: Options, call: GitCall) => Hazard | false>({
    checkout,
    switch: checkout,
    reset,
    merge,
    apply,
    "pull": (read) => !isOn(read, "--dry-run") && merge(read),
    "restore": (read) => (!read.has("-S", "--staged") || read.has("-W", "--worktree")) && DESTROYS,
    "clean": (read) => !isDryRun(read) && DESTROYS,
    "stash": (read) => !(does(read, "list", "show") && read.separator !== 0) && DESTROYS,
    "commit": (read) => !isOn(read, "--dry-run", "--short", "--porcelain", "--long") && WRITES,
    "rebase": (read) => !read.has("--show-current-patch") && WRITES,
    "cherry-pick": () => WRITES,
    "revert": () => WRITES,
    "am": (read) => !read.has("--show-current-patch") && WRITES,
    "bisect": (read) => !does(read, "", "log", "view", "visualize", "terms", "help") && SWITCHES,
    "read-tree": (read) => read.has("-u") && !isDryRun(read) && DESTROYS,
    "checkout-index": (read) => isForced(read) && DESTROYS,
    "rm": (read) => isForced(read) && !read.has("--cached") && !isDryRun(read) && DESTROYS,
    "mv": (read) => isForced(read) && !isDryRun(read) && DESTROYS,
    "symbolic-ref": (read) =>
      does(read, "HEAD") && (read.operands.length > 1 || read.has("-d", "--delete")) && SWITCHES,
    "update-ref": (read) => does(read, "HEAD") && WRITES,
  }),
);
