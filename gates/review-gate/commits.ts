import { withGitAliases } from "../../core/base/git/aliases.ts";
import { readGitCall } from "../../core/base/git/call.ts";
import { GitQueries } from "../../core/base/git/query.ts";
import { asksForHelp, isOn } from "../../core/base/git/verbs.ts";
import type { GateContext } from "../kit/gate.ts";

/** Whether the command makes a commit, or may make one where it cannot be read. */
export async function mayCommit(command: string, context: Pick<GateContext, "analysis" | "env">): Promise<boolean> {
  const { commands, unreadable } = await withGitAliases(await context.analysis(), new GitQueries(context.env));
  if (unreadable && /\bgit\b/.test(command) && /\bcommit\b/.test(command)) return true;
  return commands.map(readGitCall).some((call) => {
    if (call?.verb !== "commit") return call?.verb === "commit-tree";
    return !isOn(call, "--dry-run") && !asksForHelp(call);
  });
}
