import { excerpt } from "../../core/base/text.ts";
import type { Objection } from "../kit/gate.ts";
import type { Config } from "./gate.ts";
import { MARKER } from "../../core/base/git/worktree_marker.ts";

export interface Violation {
  class: string;
  source: string;
  /** The sentence that follows the command. */
  harm: string;
  remedy: keyof typeof REMEDIES;
}

const REMEDIES = {
  checkout: "Other sessions share that checkout. Work in a linked worktree (EnterWorktree, or `git worktree add`), " +
    "land the change through a pull request, and update the main checkout with `git pull --ff-only`.",
  branch: "Push another branch and open a pull request. To undo a commit, revert it on that branch.",
  literal:
    "Write the directory and the branch out, as in `git -C /path/to/worktree push --force-with-lease origin my-branch`.",
  simpler: "Correct the command, or split it into simpler ones.",
  marker: "Only the user takes a repository out of protection.",
  unforced: "Commit what the worktree holds, then remove it without `--force`.",
};

export function markerRemoval(source: string, top: string): Violation {
  return { class: "marker_removal", source, harm: `would remove ${MARKER}, which protects ${top}`, remedy: "marker" };
}

export function objection({ class: kind, source, harm, remedy }: Violation, config: Config): Objection {
  const custom = { checkout: config.remedy_main_checkout, branch: config.remedy_default_branch }[remedy as string];
  const reason = `\`${excerpt(source, 200)}\` ${harm}. ${custom || REMEDIES[remedy]} ${config.note}`.trimEnd();
  return { class: kind, door: "git-hub-guard", reason };
}
