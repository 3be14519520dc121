import { type Options, readOptions } from "../shell/options.ts";
import type { Word } from "../shell/analysis.ts";
import { wordSet } from "../text.ts";

/** Commands that come with git, which no alias can replace. One that is missing here only costs a look at the config. */
export const BUILT_IN: ReadonlySet<string> = wordSet(`
  add am annotate apply archive bisect blame branch bundle cat-file check-attr check-ignore check-ref-format checkout
  checkout-index cherry cherry-pick clean clone commit commit-tree config count-objects describe diff diff-files
  diff-index diff-tree difftool fetch filter-branch for-each-ref format-patch fsck gc grep hash-object help init log
  ls-files ls-remote ls-tree maintenance merge merge-base merge-file merge-tree mergetool mv name-rev notes prune pull
  push range-diff read-tree rebase reflog remote repack replace reset restore rev-list rev-parse revert rm shortlog show
  show-branch show-ref sparse-checkout stash status submodule switch symbolic-ref tag update-index update-ref var
  verify-commit verify-tag version whatchanged worktree write-tree`);

const MERGING = "-s -X --strategy --strategy-option --cleanup";

/** For each subcommand: options with a value, flags that may be abbreviated, and options with an attached value. */
const SPECS: Record<string, [valued: string, flags?: string, attached?: string]> = {
  "apply": ["-p -C --directory --exclude --include --whitespace", "--apply --cached --check --stat --summary"],
  "branch": ["-u --set-upstream-to --sort --format --points-at", "--copy --delete --force --list --move --remotes"],
  "checkout": ["-b -B --orphan --conflict --pathspec-from-file", "--detach --force --merge --patch --track"],
  "checkout-index": ["--prefix --stage", "--force"],
  "clean": ["-e --exclude", "--dry-run --force --no-dry-run"],
  "commit": [
    "-m -F -C -c -t --message --file --author --date --fixup --squash --template --trailer --cleanup",
    "--amend --dry-run --no-dry-run --no-verify",
    "-S -u",
  ],
  "config": ["-f --file --type --default --comment"],
  "fetch": ["-j -o --jobs --depth --deepen --filter --refmap --upload-pack", "--dry-run --force"],
  "gc": ["", "--prune"],
  "merge": [`-m -F --message --file ${MERGING}`, "--abort --autostash --ff --ff-only --no-ff --squash", "-S"],
  "mv": ["", "--dry-run --force"],
  "pull": [`--depth ${MERGING}`, "--autostash --dry-run --ff --ff-only --no-ff --no-rebase --squash", "-r -S --rebase"],
  "push": [
    "-o --push-option --repo --receive-pack --exec --recurse-submodules",
    "--all --branches --delete --dry-run --force --mirror --no-dry-run --no-force --no-verify --prune --tags",
    "--force-with-lease",
  ],
  "rebase": [`-x --exec --onto ${MERGING}`, "--show-current-patch", "-S"],
  "remote": ["-t -m"],
  "reset": ["--pathspec-from-file", "--hard --keep --merge --mixed --patch --soft"],
  "restore": ["-s --source --conflict --pathspec-from-file", "--staged --worktree"],
  "rm": ["--pathspec-from-file", "--cached --dry-run --force"],
  "stash": ["-m --message --pathspec-from-file"],
  "switch": ["-c -C --create --force-create --orphan --conflict", "--detach --discard-changes --force --merge --track"],
  "symbolic-ref": ["-m", "--delete"],
  "update-ref": ["-m", "--no-deref --stdin"],
  "worktree": ["-b -B --reason --expire", "--detach --force"],
};

/** The options and operands of a subcommand, with abbreviations written out. */
export function optionsOf(verb: string, args: readonly Word[]): Options {
  const [valued, flags, attached] = Object.hasOwn(SPECS, verb) ? SPECS[verb]! : [];
  return readOptions(args, valued, { attached, flags });
}

/** Whether a flag is on: it is given, and no `--no-` form comes after it. `short` are its other names. */
export function isOn({ options }: Options, long: string, ...short: string[]): boolean {
  const off = `--no-${long.slice(2)}`;
  const last = options.findLast(({ name }) => name === long || name === off || short.includes(name));
  return last !== undefined && last.name !== off;
}

export const isForced = (options: Options): boolean => isOn(options, "--force", "-f");
export const isDryRun = (options: Options): boolean => isOn(options, "--dry-run", "-n");
export const asksForHelp = (options: Options): boolean => options.has("-h", "--help");
