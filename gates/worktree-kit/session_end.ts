import { join } from "@std/path";
import { messageOf } from "../../core/base/errors.ts";
import { shortHash } from "../../core/base/hash.ts";
import { isOptedIn, owningCheckout, WORKTREES } from "../../core/base/git/worktree_marker.ts";
import { ensureStateDir, isInside, realPath } from "../../core/base/store/paths.ts";
import type { GateTask } from "../kit/gate.ts";
import { automerge } from "./automerge.ts";
import { leaveNotice } from "./notices.ts";
import { failureOf, gitOrRefuse } from "./programs.ts";
import type { Config } from "./gate.ts";
import { linkedWorktrees, recordFirstSeen } from "./worktrees.ts";

/** Sessions that end together take turns, so that they neither rebase one worktree at once nor race to push. */
async function mergeInTurn(top: string, mainTop: string, remote: string): Promise<void> {
  const path = join(ensureStateDir("automerge"), `${shortHash(mainTop)}.lock`);
  const lock = Deno.openSync(path, { write: true, create: true });
  try {
    lock.lockSync(true);
    const target = await automerge(top, mainTop, remote);
    if (target !== null) leaveNotice(mainTop, `${top} was merged into ${target}.`);
  } catch (error) {
    leaveNotice(mainTop, `${top} was not merged: ${messageOf(error)}`);
  } finally {
    lock.close();
  }
}

/** It never deletes a worktree, which may hold ignored data that `git status` does not show. */
const sessionEnd: GateTask<Config> = async ({ args: [cwd = ".", payload], config }) => {
  const checkout = owningCheckout(cwd);
  if (!isOptedIn(checkout)) return;
  const { top, mainTop, isMain } = checkout;
  if (!isMain && isInside(realPath(join(mainTop, WORKTREES)), top)) await mergeInTurn(top, mainTop, config.remote);
  try {
    await gitOrRefuse(mainTop, "worktree", "prune");
    recordFirstSeen(await linkedWorktrees(mainTop), config);
  } catch (error) {
    leaveNotice(mainTop, `the worktrees were not listed: ${messageOf(error)}`);
  }
  for (const argv of config.session_end_after) {
    const failure = await failureOf(argv, { cwd: top, stdin: payload });
    if (failure !== null) leaveNotice(mainTop, `session_end_after: ${argv[0]} ${failure}`);
  }
};

export default sessionEnd;
