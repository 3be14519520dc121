import { join } from "@std/path";
import { excerpt } from "../../core/base/text.ts";
import { withGitAliases } from "../../core/base/git/aliases.ts";
import { looseCall, readGitCall } from "../../core/base/git/call.ts";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import { looseCommands } from "../../core/base/git/routine.ts";
import { GitQueries } from "../../core/base/git/query.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { inheritedEnv } from "../../core/base/shell/gaps.ts";
import { homeDir, userPath } from "../../core/base/store/paths.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import { deletionsOf, type KeptFolder } from "./deletions.ts";
import { type CommandLoss, gitLoss } from "./git.ts";
import { lossOutside } from "./outside.ts";
import type { Config } from "./gate.ts";
import { unsavedLoss } from "./unsaved.ts";
import { knownWord } from "../../core/base/shell/analysis.ts";

function keptFolders({ projectDir, config }: GateContext<Config>): KeptFolder[] {
  return [
    { path: "/", name: "the whole file system" },
    { path: homeDir(), name: "the home folder" },
    { path: projectDir, name: "the project" },
    { path: checkoutAt(projectDir)?.commonDir ?? join(projectDir, ".git"), name: "the project's git history" },
    ...config.protected_paths.map((path) => ({ path: userPath(projectDir, path), name: path })),
  ].map(({ path, name }) => ({ path: resolvedPath(path), name }));
}

function refuse({ source, harm, instead, blind, class: kind }: CommandLoss): Result {
  const reason = `\`${excerpt(source, 160)}\` would ${harm}, which cannot be undone. ${instead} ` +
    "If it has to be this command, ask the user to run it with `!` in front.";
  return { refuse: { reason, milder: instead, class: kind, blind } };
}

function mayLose(text: string): boolean {
  return /\brm\s+-[a-z-]{0,9}r/i.test(text) ||
    looseCommands(text).some(([verb = "", ...words]) => gitLoss(looseCall(verb, words.map(knownWord), text)));
}

export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  const text = lineOf(event.call);
  const git = new GitQueries(context.env);
  const analysis = await withGitAliases(await context.analysis(), git);
  for (const command of analysis.commands) {
    const call = readGitCall(command);
    const loss = call && gitLoss(call);
    if (loss) return refuse({ ...loss, source: command.source, class: "irreversible_git" });
  }
  const deletions = deletionsOf(analysis, () => keptFolders(context), inheritedEnv(text, context.env));
  const deletion = deletions.find(({ lost }) => lost) ?? deletions[0];
  if (deletion?.lost) {
    const [harm, instead] = [`delete ${deletion.lost.name}`, "Name the files or subfolders that should go."];
    return refuse({ source: deletion.source, harm, instead, class: "recursive_delete" });
  }
  const lost = await unsavedLoss(analysis.commands, text, git, context.env) ??
    await lossOutside(analysis, git, context);
  if (lost) return refuse(lost);
  if (deletion) {
    const reason = `\`${excerpt(deletion.source, 160)}\` deletes a folder that cannot be worked out, and may be the ` +
      "project or the home folder. A command with the path spelled out needs no question.";
    return { ask: { reason, class: "unresolved_target" } };
  }
  if (!analysis.unreadable || !mayLose(text)) return {};
  const reason = `The command cannot be read (${analysis.unreadable}), and seems to do what cannot be undone.`;
  return { ask: { reason, class: "unparsable_command" } };
}
