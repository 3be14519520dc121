import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { git } from "../../core/base/git/run.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { failureOf, fetchDefault, gitOrRefuse } from "./programs.ts";
import { isTrusted, NOT_TRUSTED, readScript, SCRIPT } from "./script.ts";

/** The command for the worktree's own script or, when it has none, the main checkout's. Refuses one not trusted. */
function scriptCommand(top: string, mainTop: string): string[] {
  const [path, own] = [join(top, SCRIPT), readScript(top)];
  const text = own ?? readScript(mainTop);
  if (text === null || !isTrusted(mainTop, text)) throw new Refusal(NOT_TRUSTED);
  // Scripts find the tree to test from $0, so that has to be in the worktree.
  if (own === null) return ["bash", "-c", text, path];
  return text.startsWith("#!") && (statOf(path)?.mode ?? 0) & 0o100 ? [path] : ["bash", path];
}

/** The commit that the worktree holds, with nothing besides. */
async function cleanHead(top: string): Promise<string> {
  if (await gitOrRefuse(top, "status", "--porcelain", "--untracked-files=normal")) {
    throw new Refusal("it has uncommitted changes");
  }
  return gitOrRefuse(top, "rev-parse", "HEAD");
}

async function rebase(top: string, onto: string): Promise<void> {
  const { code, stderr } = await git(top, ["-c", "rebase.updateRefs=false", "rebase", "--quiet", onto]);
  if (code === 0) return;
  await git(top, ["rebase", "--abort"]);
  throw new Refusal(`its rebase failed and was undone: ${stderr.trim().split("\n")[0]}`);
}

/**
 * Rebases a worktree on the remote's default branch, has the script test the result, and pushes exactly that commit.
 * Returns where it went, or null when there was nothing to push. A `Refusal` says why it stayed.
 */
export async function automerge(top: string, mainTop: string, remote: string): Promise<string | null> {
  if (readScript(top) === null && readScript(mainTop) === null) return null;
  scriptCommand(top, mainTop);
  if ((await git(top, ["symbolic-ref", "--quiet", "HEAD"])).code !== 0) throw new Refusal("it is on no branch");
  let base = await fetchDefault(top, remote);
  for (let retried = false;; retried = true) {
    if (await gitOrRefuse(top, "rev-list", "--count", `${base.commit}..${await cleanHead(top)}`) === "0") return null;
    await rebase(top, base.commit);
    const commit = await cleanHead(top);
    if (commit === base.commit) return null;
    // The rebase may have brought in another script.
    const failure = await failureOf(scriptCommand(top, mainTop), { cwd: top });
    if (failure !== null) throw new Refusal(`${SCRIPT} ${failure}`);
    if (await cleanHead(top) !== commit) throw new Refusal(`it changed while ${SCRIPT} ran`);
    try {
      await gitOrRefuse(top, "push", "--quiet", "--no-follow-tags", remote, `${commit}:refs/heads/${base.branch}`);
      return `${remote}/${base.branch}`;
    } catch (error) {
      const newer = await fetchDefault(top, remote);
      if (retried || newer.commit === base.commit) throw error;
      base = newer;
    }
  }
}
