// Loaded on every hook call: the cheap signs without which the check has nothing to say or to note.
import { resolve } from "@std/path";
import { type HookEvent, inputText, runsCommand } from "../../core/host/event.ts";
import { statOf } from "../../core/store/paths.ts";
import type { WorkState } from "../../core/work/state.ts";
import type { GateContext } from "../kit/gate.ts";
import type { Config } from "./settings.ts";

/** The words of `trimwrit work mode`, `git worktree add` and git's ways to apply a patch. */
const TELLING = ["mode", "worktree", "apply", "am"];

function isLargeRead(event: HookEvent, { large_read_kb }: Config): boolean {
  return event.toolName === "Read" && event.toolInput.limit === undefined &&
    (statOf(resolve(event.cwd, inputText(event, "file_path")))?.size ?? 0) > large_read_kb * 1024;
}

export async function concerns(event: HookEvent, context: GateContext<Record<string, unknown>>): Promise<boolean> {
  const { mode, claim, notes } = context.state() as WorkState | undefined ?? {};
  const config = context.config as Config;
  if (claim || mode === "debug" || event.name === "UserPromptSubmit") return true;
  if (event.name === "Stop" || event.name === "SessionStart") return mode !== undefined && mode !== "conversation";
  if (event.name !== "PreToolUse") {
    return !context.live || mode === "work" || mode === "investigate" || notes?.asked !== undefined;
  }
  if (event.toolName === "Read" || event.toolName === "Grep") return isLargeRead(event, config);
  const guarded = mode === "work" || Boolean(event.agentId) || (mode === undefined && config.require_mode);
  if (!runsCommand(event.toolName)) return guarded;
  if (!guarded) return inputText(event, "command").includes("worktree");
  const { commands, writes, unreadable } = await context.shell();
  return writes.length > 0 || unreadable !== null ||
    commands.some(({ program, args }) => program === "patch" || args.some(({ text }) => TELLING.includes(text)));
}
