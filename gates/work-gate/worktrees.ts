// A worktree inside the checkout that git does not ignore shows up as a pile of untracked files, and gets committed.
import { relative } from "@std/path";
import { pathFrom, readGitCall } from "../../core/base/git/call.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import type { ShellCommand } from "../../core/base/shell/analysis.ts";
import type { Judgement, Workflow } from "./workflow.ts";
import { withSlashes } from "../../core/base/platform.ts";

export async function judgeWorktree(workflow: Workflow, command: ShellCommand): Promise<Judgement> {
  const call = readGitCall(command);
  if (call?.verb !== "worktree") return {};
  const [action, word] = call.operands;
  if (action?.text !== "add" || !word) return {};
  for (const place of call.places) {
    const path = pathFrom(place?.dir ?? null, word);
    if (path === null) {
      return { ask: { class: "unresolved", reason: `it cannot tell where the worktree ${word.text} would be.` } };
    }
    const top = workflow.baseOf(path) && checkoutAt(path)?.top;
    if (!top) continue;
    const folder = `${withSlashes(relative(top, path))}/`;
    if (await workflow.git(top, "check-ignore", "--", folder)) continue;
    const reason =
      `${folder} is inside the project, and git does not ignore it. Put the worktree in an ignored folder, or beside the project.`;
    return { refuse: { class: "worktree", reason } };
  }
  return {};
}
