import { withGitAliases } from "../../core/base/git/aliases.ts";
import { looseCall, readGitCall } from "../../core/base/git/call.ts";
import { looseCommands } from "../../core/base/git/routine.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import type { ShellAnalysis } from "../../core/base/shell/analysis.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import { judgeDeletions } from "./deletions.ts";
import { objection, type Violation } from "./violation.ts";
import { judgeGitCall } from "./git_calls.ts";
import { Checkouts, type State } from "./checkouts.ts";
import type { Config } from "./gate.ts";

export default async function check(event: HookEvent, context: GateContext<Config, State>): Promise<Result<State>> {
  const checkouts = new Checkouts(event.cwd, context);
  const analysis = await withGitAliases(
    await context.analysis(),
    checkouts.git,
    ({ places }) => places.some((place) => place ? checkouts.owner(place) : checkouts.session),
  );
  const violation = await judgeCommands(analysis, checkouts) ?? await judgeDeletions(analysis.writes, checkouts) ??
    (analysis.unreadable ? await judgeUnreadable(lineOf(event.call), analysis.unreadable, checkouts) : null);

  const result: Result<State> = violation ? { refuse: objection(violation, context.config) } : {};
  const fresh = [...checkouts.seen].filter((repository) => !context.state()?.includes(repository));
  if (fresh.length > 0) result.update = (state = []) => [...new Set([...state, ...fresh])];
  return result;
}

async function judgeCommands({ commands }: ShellAnalysis, checkouts: Checkouts): Promise<Violation | null> {
  for (const command of commands) {
    const call = readGitCall(command);
    const violation = call && await judgeGitCall(call, checkouts);
    if (violation) return violation;
    checkouts.noteCommand(command, call);
  }
  return null;
}

async function judgeUnreadable(source: string, why: string, checkouts: Checkouts): Promise<Violation | null> {
  for (const [verb = "", ...words] of looseCommands(source)) {
    const args = words.map((text) => ({ text, known: !text.includes("$") }));
    if (await judgeGitCall(looseCall(verb, args, source), checkouts)) {
      const harm = `could not be read in full (${why}), and its \`git ${verb}\` may harm a protected repository`;
      return { class: "unparsable_command", source, harm, remedy: "simpler" };
    }
  }
  return null;
}
