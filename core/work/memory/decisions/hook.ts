// Installs the post-commit hook for a repository and all of its worktrees.
import { dirname, join, resolve } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { type Checkout, checkoutAt } from "../../../base/git/checkout.ts";
import { projectOf } from "../../../base/git/project.ts";
import { git } from "../../../base/git/run.ts";
import { stableCommand } from "../../../base/install/launcher.ts";
import {
  forgetInstallation,
  installations,
  recordInstallation,
  withInstallLock,
} from "../../../base/install/record.ts";
import { isInside, realPath, statOf } from "../../../base/store/paths.ts";
import { askGit, recentChanges } from "./commits.ts";
import { learnCompanions } from "./companions.ts";
import { eraseHook, hasOurLine, keptPath, writeHook } from "./hook_file.ts";

/** Its place is the hook file, and the keys of its details are the projects that asked for it. */
export const GIT_HOOK_KIND = "git-hook";

const ADVICE = "if command -v trimwrit >/dev/null; then trimwrit memory hook run || true; fi";

async function hookPath({ top }: Checkout): Promise<string> {
  const folder = await askGit(top, ["rev-parse", "--git-path", "hooks"]);
  return join(realPath(resolve(top, folder.replace(/\n$/, ""))), "post-commit");
}

/** Whether the hook is, or would become, a file that some repository commits. */
async function isVersioned(hook: string): Promise<boolean> {
  const holder = checkoutAt(dirname(hook));
  if (holder === null || isInside(holder.commonDir, hook)) return false;
  return (await git(holder.top, ["check-ignore", "--quiet", "--", hook])).code !== 0;
}

function projectsAt(hook: string): Record<string, string> {
  return installations().find(({ kind, place }) => kind === GIT_HOOK_KIND && place === hook)?.details ?? {};
}

/** The hooks that `hook install` was run for in this repository. A hooks folder may serve many. */
export function hooksAskedFor({ commonDir }: Checkout): string[] {
  return installations().filter(({ kind, details }) => kind === GIT_HOOK_KIND && Object.hasOwn(details, commonDir))
    .map(({ place }) => place);
}

/** Installs the hook and learns from the log which files change together. `kept` is where an earlier hook now is. */
export async function installHook(checkout: Checkout): Promise<{ hook: string; kept: string | null }> {
  const [hook, project] = [await hookPath(checkout), projectOf(checkout.top)];
  if (statOf(dirname(hook))?.isDirectory === false) {
    throw new Refusal(`git's hooks are switched off: core.hooksPath is ${dirname(hook)}. Unset it first.`);
  }
  if (await isVersioned(hook)) {
    throw new Refusal(
      `the hooks in ${dirname(hook)} are files to commit, so they are left alone. Add this line to post-commit:\n` +
        `  ${ADVICE}`,
    );
  }
  const shared = isInside(checkout.commonDir, hook) ? [] : ["--if-installed"];
  const command = [...stableCommand(), "memory", "hook", "run", ...shared];
  const chained = withInstallLock(() => {
    const details = { ...projectsAt(hook), [project.id]: project.dir };
    recordInstallation({ kind: GIT_HOOK_KIND, place: hook, details });
    return writeHook(hook, command);
  });
  learnCompanions(project, await recentChanges(checkout.top));
  return { hook, kept: chained ? keptPath(hook) : null };
}

/** Takes the hook out of one file, for every project, and names what went. */
export function removeHookAt(hook: string, dryRun: boolean): string[] {
  const present = hasOurLine(hook);
  if (!dryRun) eraseHook(hook);
  return present ? ["the post-commit hook"] : [];
}

/** Stops linking this project's commits, and names the hooks that did. One that other projects use stays. */
export async function removeHook(checkout: Checkout): Promise<string[]> {
  const current = await hookPath(checkout);
  const leave = (place: string): boolean => {
    const { [checkout.commonDir]: own, ...details } = projectsAt(place);
    if (Object.keys(details).length > 0) {
      recordInstallation({ kind: GIT_HOOK_KIND, place, details });
      return own !== undefined;
    }
    const removed = removeHookAt(place, false);
    forgetInstallation({ kind: GIT_HOOK_KIND, place });
    return removed.length > 0;
  };
  return withInstallLock(() => [...new Set([current, ...hooksAskedFor(checkout)])].filter(leave));
}
