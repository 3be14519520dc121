// Loaded on every hook call: the cheap signs without which the check has nothing to say or to note.
import { resolve } from "@std/path";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { statOf } from "../../core/base/store/paths.ts";
import type { WorkState } from "../../core/work/state.ts";
import type { GateContext } from "../kit/gate.ts";
import type { Config } from "./settings.ts";

/** The words of `trimwrit work mode`, `git worktree add` and git's ways to apply a patch. */
const TELLING = ["mode", "worktree", "apply", "am"];

function isLargeRead({ call, cwd }: HookEvent, { large_read_kb }: Config): boolean {
  return call.kind === "read" && call.whole &&
    (statOf(resolve(cwd, call.path))?.size ?? 0) > large_read_kb * 1024;
}

export async function concerns(event: HookEvent, context: GateContext<Record<string, unknown>>): Promise<boolean> {
  const { mode, claim, notes } = context.state() as WorkState | undefined ?? {};
  const config = context.config as Config;
  if (claim || mode === "debug" || event.name === "prompt") return true;
  if (event.name === "stop" || event.name === "sessionStart") return mode !== undefined && mode !== "conversation";
  if (event.name !== "beforeTool") {
    return !context.live || mode === "work" || mode === "investigate" || notes?.asked !== undefined;
  }
  if ("path" in event.call) return isLargeRead(event, config);
  const guarded = mode === "work" || Boolean(event.agentId) || (mode === undefined && config.require_mode);
  if (!guarded) return lineOf(event.call).includes("worktree");
  const { commands, writes, unreadable } = await context.analysis();
  return writes.length > 0 || unreadable !== null ||
    commands.some(({ program, args }) => program === "patch" || args.some(({ text }) => TELLING.includes(text)));
}
