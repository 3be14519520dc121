import { compareText } from "../../core/base/text.ts";
import { type HookEvent, isRecord } from "../../core/host/event.ts";
import type { ToolKind } from "../../core/host/tool_call.ts";
import { fingerprint } from "../../core/base/store/session.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";

/** The failures in a row of one call. An agent has at most one streak for each tool. */
interface Streak {
  agent: string;
  tool: string;
  call: string;
  failures: number;
}

/** After one of these succeeds files may have changed, so any call is worth another try. */
const CHANGES_FILES: readonly ToolKind[] = ["edit", "subagent"];

function sorted(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
}

/** The same for a retry, whose description of a command may differ. */
function callOf({ identity, cwd }: HookEvent): string {
  return fingerprint(JSON.stringify([cwd, identity.attempt], sorted));
}

export default function check(event: HookEvent, context: GateContext<Config, Streak[]>): Result<Streak[]> {
  const { agentId: agent, call: { name: tool, kind } } = event;
  const isOwn = (streak: Streak): boolean => streak.agent === agent && streak.tool === tool;
  // Most calls succeed with no streak open, and then nothing is written.
  const end = (ends: (streak: Streak) => boolean): Result<Streak[]> =>
    context.state()?.some(ends) ? { update: (streaks = []) => streaks.filter((streak) => !ends(streak)) } : {};

  if (event.name === "prompt") return event.typedPrompt === null ? {} : end(() => true);
  if (event.name === "afterTool") {
    return end(CHANGES_FILES.includes(kind) ? (streak) => streak.agent === agent : isOwn);
  }
  if (event.name === "toolFailed") {
    if (event.result === "interrupted") return {};
    const call = callOf(event);
    return {
      // It counts from the state that it is handed under the lock, so parallel failures all count.
      update(streaks = []): Streak[] {
        const before = streaks.find((streak) => isOwn(streak) && streak.call === call)?.failures ?? 0;
        return [...streaks.filter((streak) => !isOwn(streak)), { agent, tool, call, failures: before + 1 }];
      },
    };
  }
  const streak = context.state()?.find(isOwn);
  if (!streak || streak.failures < context.config.max_failures || streak.call !== callOf(event)) return {};
  const reason = `This same ${tool} call has failed ${streak.failures} times in a row. Read the error, then fix its ` +
    "cause, try another way, or tell the user what is in the way.";
  return { refuse: { reason, class: "repeated_failure" } };
}
