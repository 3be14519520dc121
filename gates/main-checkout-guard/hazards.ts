// What a git call would do to the checkout that it acts on and to local branches, from its arguments alone.
import { resolve } from "@std/path";
import { type GitCall, HEAD } from "../../core/base/git/call.ts";
import { isDryRun, isForced, isOn } from "../../core/base/git/verbs.ts";
import { knownWord, type Word } from "../../core/base/shell/analysis.ts";
import { type Options } from "../../core/base/shell/options.ts";
import { readRefspec } from "../../core/base/git/push.ts";
import { lookAt } from "../../core/base/store/paths.ts";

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
const does = ({ operands }: Options, ...names: string[]): boolean => names.includes(operands[0]?.text ?? "");

/** Git tells a path from a revision by looking. One that is not on disk is told by its spelling. */
function isPath({ text, known }: Word, { places }: GitCall): boolean {
  if (!known || /[~^]|@\{|^(?:origin|upstream|refs)\//.test(text)) return false;
  return /\*|\/$|\.[a-z]\w*$/i.test(text) || places.some((place) => place && lookAt(resolve(place.dir, text)));
}

function checkout(call: GitCall): Hazard | false {
  const { operands, separator } = call;
  const [first] = operands;
  if (call.has(...NEW_HEAD)) return SWITCHES;
  if (call.has(...OVERWRITING) || operands.length > (call.verb === "switch" ? 1 : separator ?? 1)) return DESTROYS;
  if (first === undefined || isHead(first)) return false;
  return { ...isPath(first, call) ? DESTROYS : SWITCHES, unlessDefault: first };
}

function reset(call: GitCall): Hazard | false {
  if (call.has("--hard", "--merge", "--keep")) return DESTROYS;
  const [first, ...rest] = call.operands;
  if (first === undefined || isHead(first) || rest.length > 0 || call.separator === 0) return false;
  if (call.has("-p", "--patch", "--pathspec-from-file") || (!call.has("--soft") && isPath(first, call))) return false;
  return { ...WRITES, harm: "move the branch", unlessDefault: first };
}

function merge(call: GitCall): Hazard | false {
  const last = (...names: string[]): GitCall["options"][number] | undefined =>
    call.options.findLast(({ name }) => names.includes(name));
  const rebase = last("-r", "--rebase", "--no-rebase");
  const rebases = rebase !== undefined && rebase.name !== "--no-rebase" && rebase.value?.text !== "false";
  const onlyForward = last("--ff-only", "--ff", "--no-ff")?.name === "--ff-only" && !call.has("--no-ff");
  return (!onlyForward || rebases || isOn(call, "--squash") || isOn(call, "--autostash")) && WRITES;
}

function apply(call: GitCall): Hazard | false {
  const onlyReports = call.has("--check", "--stat", "--numstat", "--summary") && !call.has("--apply");
  return !onlyReports && !call.has("--cached") && DESTROYS;
}

/** By subcommand: what it does that is refused on the main checkout. */
export const CHECKOUT_HAZARDS = new Map(Object.entries<(call: GitCall) => Hazard | false>({
  checkout,
  switch: checkout,
  reset,
  merge,
  apply,
  "pull": (call) => !isOn(call, "--dry-run") && merge(call),
  "restore": (call) => (!call.has("-S", "--staged") || call.has("-W", "--worktree")) && DESTROYS,
  "clean": (call) => !isDryRun(call) && DESTROYS,
  "stash": (call) => !(does(call, "list", "show") && call.separator !== 0) && DESTROYS,
  "commit": (call) => !isOn(call, "--dry-run", "--short", "--porcelain", "--long") && WRITES,
  "rebase": (call) => !call.has("--show-current-patch") && WRITES,
  "cherry-pick": () => WRITES,
  "revert": () => WRITES,
  "am": (call) => !call.has("--show-current-patch") && WRITES,
  "bisect": (call) => !does(call, "", "log", "view", "visualize", "terms", "help") && SWITCHES,
  "read-tree": (call) => call.has("-u") && !isDryRun(call) && DESTROYS,
  "checkout-index": (call) => isForced(call) && DESTROYS,
  "rm": (call) => isForced(call) && !call.has("--cached") && !isDryRun(call) && DESTROYS,
  "mv": (call) => isForced(call) && !isDryRun(call) && DESTROYS,
  "symbolic-ref": (call) => does(call, "HEAD") && (call.operands.length > 1 || call.has("-d", "--delete")) && SWITCHES,
  "update-ref": (call) => does(call, "HEAD") && WRITES,
}));

const EVERY: Word = knownWord("*");

function branch(call: GitCall): Word[] {
  const { operands } = call;
  if (call.has("-r", "--remotes", "-l", "--list") || operands.length === 0) return [];
  if (call.has("-d", "-D", "--delete")) return operands;
  if (call.has("-m", "-M", "--move")) return operands.length === 1 ? [HEAD, ...operands] : operands;
  if (call.has("-c", "-C", "--copy")) return operands.slice(-1);
  return isForced(call) ? operands.slice(0, 1) : [];
}

function fullRef({ operands: [ref] }: GitCall): Word[] {
  if (ref?.text === "HEAD") return [ref];
  return ref?.text.startsWith("refs/heads/") ? [{ ...ref, text: ref.text.slice("refs/heads/".length) }] : [];
}

function fetch(call: GitCall): Word[] {
  if (isOn(call, "--dry-run")) return [];
  const updates = call.operands.slice(1).map((spec) => readRefspec(spec, isForced(call)));
  return updates.filter(({ forced, implicit }) => forced && !implicit).map(({ target }) => target);
}

/**
 * By subcommand: the branches that it would delete, rename or move by force. `HEAD` stands for the current branch and
 * `*` for every one. Pushes are read apart.
 */
export const BRANCH_HAZARDS = new Map(Object.entries<(call: GitCall) => Word[]>({
  branch,
  fetch,
  "pull": fetch,
  "checkout": (call) => call.values("-B"),
  "switch": (call) => call.values("-C", "--force-create"),
  "worktree": (call) => call.values("-B"),
  "update-ref": (call) => call.has("--stdin") ? [EVERY] : fullRef(call),
  "symbolic-ref": (call) => call.operands.length > 1 ? fullRef(call).filter(({ text }) => text !== "HEAD") : [],
  "filter-branch": () => [EVERY],
  "filter-repo": (call) => call.has("--analyze", "--dry-run", "--version") ? [] : [EVERY],
}));
