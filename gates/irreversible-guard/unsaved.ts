// Git commands that lose work only when there is some. Git is asked, and only about a command that could.
import { basename, resolve } from "@std/path";
import { type GitCall, HEAD, pathFrom, readGitCall } from "../../core/base/git/call.ts";
import { readPush } from "../../core/base/git/push.ts";
import type { GitQueries } from "../../core/base/git/query.ts";
import { type Env, type ShellCommand, textsOf, type Word } from "../../core/base/shell/analysis.ts";
import { asksForHelp, isForced } from "../../core/base/git/verbs.ts";
import { lookAt } from "../../core/base/store/paths.ts";
import type { CommandLoss, Loss } from "./git.ts";
import { isTemporary } from "./outside.ts";
import { CannotTell, Repository } from "./repository.ts";

/** What earlier commands of the line have done, which git cannot show yet. */
interface Earlier {
  /** The changes to tracked files went into a stash or a commit. */
  saved?: "stash" | "commit";
  /** A stash came back into the working tree. */
  popped?: boolean;
  /** The command before applied a stash, and this one runs only if that worked. */
  applied?: boolean;
}

interface Risk extends Loss {
  /** What would be lost, or nothing. */
  wouldLose(repo: Repository, earlier: Earlier): Promise<string | false | undefined>;
}

const isGlob = ({ text }: Word): boolean => /[*?[]/.test(text) && !/[$`{]/.test(text);

function textOf(word: Word): string {
  if (!word.known) throw new CannotTell();
  return word.text;
}

const DISCARDS: Loss = {
  harm: "discard uncommitted changes",
  instead: "Keep them with `git stash push`, or undo your own edits one by one.",
};

/** Writing these paths over from `source`, or from the index. No path, or one that is not known, means all. */
function overwrite(call: GitCall, source: Word | undefined, words: Word[]): Risk {
  return {
    ...DISCARDS,
    async wouldLose(repo, { saved, popped }): Promise<string | undefined> {
      if (popped) throw new CannotTell();
      const paths = words.every((word) => word.known || isGlob(word)) ? textsOf(words) : [];
      const entries = await repo.uncommitted(paths);
      // Taking one side of a conflict is how it is resolved.
      const resolves = (state: string): boolean => call.has("--ours", "--theirs") && /U|AA/.test(state);
      const changed = entries.find(({ state }) => state !== "??" && (source || state[1] !== " ") && !resolves(state));
      if (changed && !saved) return changed.path;
      if (!source || !entries.some(({ state }) => state === "??")) return undefined;
      const from = source.text === "-" ? "@{-1}" : textOf(source);
      const listing = await repo.lines("ls-tree", "-r", "--full-tree", "--name-only", "-z", "--end-of-options", from);
      const arriving = new Set(listing);
      return entries.find(({ state, path }) => state === "??" && arriving.has(path))?.path;
    },
  };
}

function checkout(call: GitCall): Risk | false {
  const { verb, places, operands, separator } = call;
  const [first, ...rest] = operands;
  const forced = isForced(call) || call.has("--discard-changes");
  if (verb === "switch" || call.has("-b", "-B", "--orphan", "--detach", "-t", "--track")) {
    return forced && overwrite(call, first ?? HEAD, []);
  }
  if (separator !== null && separator < operands.length) {
    return overwrite(call, separator > 0 ? first : undefined, operands.slice(separator));
  }
  const mayBePath = (word: Word): boolean =>
    isGlob(word) ||
    /^[.:]$|^:\/|\{\}|^(?:\$\(|`) ?git (?:diff|ls-files|status)|^\$\{?(?:f|file|path)s?\b/i.test(word.text) ||
    word.known && places.some((place) => place ? lookAt(resolve(place.dir, word.text)) : /\.[a-z]+$/i.test(word.text));
  // A plain change of branch keeps what is uncommitted, and costs no question.
  const namesPaths = call.has("-p", "--patch", "--pathspec-from-file") || rest.length > 0 || first && mayBePath(first);
  if (!forced && !namesPaths) return false;
  if (!first) return overwrite(call, forced ? HEAD : undefined, []);
  const source = first.known && first.text !== "-" ? HEAD : first;
  const noRevision = mayBePath(first)
    ? overwrite(call, undefined, operands)
    : overwrite(call, source, forced && rest.length === 0 ? [] : operands);
  return {
    ...DISCARDS,
    async wouldLose(repo, earlier): ReturnType<Risk["wouldLose"]> {
      const isRevision = first.known && !earlier.popped && await repo.isRevision(first.text);
      return (isRevision ? overwrite(call, first, rest) : noRevision).wouldLose(repo, earlier);
    },
  };
}

function stash({ operands: [action, which] }: GitCall): Risk | false {
  return (action?.text === "drop" || action?.text === "clear") && {
    harm: "delete stashed work",
    instead: "Leave the stash, or bring it back with `git stash pop`.",
    async wouldLose(repo, { saved, applied }): Promise<string | undefined> {
      if (applied && action.text === "drop") return undefined;
      const fresh = saved === "stash" && (await repo.uncommitted())[0];
      if (fresh) return fresh.path;
      const all = await repo.lines("stash", "list", "--format=%gd");
      if (all.length === 0) return undefined;
      const named = which ? textOf(which).replace(/^\d+$/, "stash@{$&}") : all[0]!;
      for (const one of action.text === "clear" ? all : [named]) if (await repo.isUnapplied(one)) return one;
    },
  };
}

function push(call: GitCall): Risk | false {
  const { remote, dryRun, updates } = readPush(call);
  const targets = updates.filter(({ deletes }) => deletes).map(({ target }) => target);
  return !dryRun && targets.length > 0 && {
    harm: "delete a branch or tag of the remote",
    instead: "Merge the branch and fetch, or leave it.",
    async wouldLose(repo): Promise<string | undefined> {
      const names = targets.map(textOf);
      const main = await repo.git.defaultBranch(repo.place.dir);
      for (const name of names) {
        const ref = `refs/remotes/${remote ? textOf(remote) : "origin"}/${name}`;
        if (name === main || await repo.holdsAlone(ref, names)) return name;
      }
    },
  };
}

function worktree(call: GitCall): Risk | false {
  const [action, which] = call.operands;
  return action?.text === "remove" && which !== undefined && isForced(call) && {
    harm: "delete a worktree with its uncommitted work",
    instead: "Commit what it holds, then remove it without `--force`.",
    async wouldLose(repo): Promise<string | undefined> {
      const path = pathFrom(repo.place.dir, which);
      // Git also knows a worktree by the last parts of its path.
      const dir = (await repo.lines("worktree", "list", "--porcelain")).filter((line) => line.startsWith("worktree "))
        .map((line) => line.slice("worktree ".length))
        .find((one) => one.endsWith(`/${textOf(which)}`) || resolve(one) === path);
      if (!dir || !lookAt(dir)) return undefined;
      return (await new Repository(repo.git, { dir }).uncommitted())[0]?.path;
    },
  };
}

/** A risk to the commits or objects that git lists for `question`. */
function history(harm: string, ...question: string[]): Risk {
  return {
    harm,
    instead: "Try it in a fresh clone.",
    wouldLose: async (repo) => (await repo.lines(...question))[0]?.slice(0, 12),
  };
}

const REWRITES = history("rewrite the history", "rev-list", "-1", "--all");
const rewrite = (call: GitCall): Risk | false => !call.has("--analyze", "--dry-run", "--version") && REWRITES;

/** The BFG Repo-Cleaner, told to take something out of every commit. */
function isBfg({ program, args }: ShellCommand): boolean {
  const runs = program === "bfg" || program === "java" && args.some(({ text }) => /\bbfg[\d.-]*\.jar$/.test(text));
  return runs && args.some(({ text }) => /^(?:--(?:delete|strip|replace|convert)-|-(?:[bBD]|bi|rt)$)/.test(text));
}

const ONLY_IN_REFLOG = ["rev-list", "-1", "--reflog", "--not", "--branches", "--tags", "--remotes"];
const FORGETS = history("forget commits that only the reflog holds", ...ONLY_IN_REFLOG);
const PRUNES = history("delete objects that no ref holds", "prune", "-n");

const RISKS = new Map(Object.entries<(call: GitCall) => Risk | false>({
  checkout,
  switch: checkout,
  stash,
  push,
  worktree,
  "restore": (call) => {
    const staged = call.has("-S", "--staged");
    const source = call.value("-s", "--source") ?? (staged ? HEAD : undefined);
    return (!staged || call.has("-W", "--worktree")) && overwrite(call, source, call.operands);
  },
  "rm": (call) => isForced(call) && !call.has("--cached", "-n", "--dry-run") && overwrite(call, HEAD, call.operands),
  "mv": (call) => {
    const [to, ...from] = [...call.operands].reverse();
    if (!to || !isForced(call) || call.has("-n", "--dry-run")) return false;
    return {
      harm: "overwrite uncommitted work",
      instead: "Commit that file first, or choose another name.",
      async wouldLose(repo): Promise<string | undefined> {
        const path = resolve(repo.place.dir, textOf(to));
        const isFolder = lookAt(path)?.isDirectory;
        const paths = isFolder ? from.map(({ text }) => `${to.text}/${basename(text)}`) : [to.text];
        // A change of letter case alone overwrites nothing.
        if (from[0]?.text.toLowerCase() === to.text.toLowerCase()) return undefined;
        return (await repo.uncommitted(paths))[0]?.path;
      },
    };
  },
  "checkout-index": (call) => isForced(call) && overwrite(call, undefined, call.operands),
  "read-tree": (call) => call.has("-u") && call.has("--reset") && overwrite(call, call.operands[0] ?? HEAD, []),
  "filter-branch": rewrite,
  "filter-repo": rewrite,
  "reflog": ({ operands, has }) =>
    /^(?:expire|delete|drop)$/.test(operands[0]?.text ?? "") && !has("-n", "--dry-run") && FORGETS,
  "gc": (call) => /^(?:now|all)$/.test(call.value("--prune")?.text ?? "") && PRUNES,
  "prune": (call) => !call.has("-n", "--dry-run") && PRUNES,
  "update-ref": ({ has, operands: [ref] }) =>
    has("-d") && ref !== undefined && {
      harm: "delete a ref whose commits may be nowhere else",
      instead: "Use `git branch -d`, which deletes only a merged branch.",
      wouldLose: async (repo) => await repo.holdsAlone(textOf(ref), []) && ref.text,
    },
}));

/** Takes in a call. `next` is the text of the line after it. */
function after(earlier: Earlier, call: GitCall, next: string): Earlier {
  const action = call.verb === "stash" ? call.operands[0]?.text ?? "push" : "";
  const chained = /^\s*&&/.test(next);
  if (action === "pop" || action === "apply") {
    return { popped: action === "pop", applied: action === "apply" && chained };
  }
  if (action === "push" && call.operands.length <= 1 && !call.has("-p", "--patch", "-S", "--staged")) {
    return { saved: "stash" };
  }
  if (call.verb === "commit" && call.has("-a", "--all") && chained) return { saved: "commit" };
  return { ...earlier, applied: false };
}

/** The first git command of the line that would lose work, or of which git cannot tell. */
export async function unsavedLoss(
  commands: ShellCommand[],
  line: string,
  git: GitQueries,
  env: Env,
): Promise<CommandLoss | null> {
  const done = new Map<string | undefined, Earlier>();
  for (const command of commands) {
    if (isBfg(command)) return { ...REWRITES, source: command.source, class: "unsaved_work" };
    const call = readGitCall(command);
    if (!call || !(RISKS.has(call.verb) || call.verb === "commit")) continue;
    const { source, places } = call;
    const risk = !asksForHelp(call) && RISKS.get(call.verb)?.(call);
    const next = line.includes(source) ? line.slice(line.indexOf(source) + source.length) : "";
    for (const place of places) {
      const earlier = done.get(place?.dir) ?? {};
      done.set(place?.dir, after(earlier, call, next));
      if (!risk) continue;
      const found = { ...risk, source, class: "unsaved_work" };
      try {
        const isThere = place !== null && lookAt(place.dir);
        // A scratch repository that the line itself makes holds nobody's work.
        if (place && !isThere && isTemporary(place.dir, env)) continue;
        if (!isThere) throw new CannotTell();
        const lost = await risk.wouldLose(new Repository(git, place), earlier);
        if (lost) return { ...found, harm: `${risk.harm} (${lost})` };
      } catch (error) {
        if (!(error instanceof CannotTell)) throw error;
        const harm = `${risk.harm} (git cannot show that there is nothing to lose)`;
        return { ...found, harm, blind: place !== null };
      }
    }
  }
  return null;
}
