// Every tool call may load this file, so what only some events need is imported when they come.
import { join } from "@std/path";
import { stateDir, statOf } from "../../core/base/store/paths.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { Effect, GateContext, Result } from "../kit/gate.ts";
import type { Config, State } from "./gate.ts";
import { invokedSkill, skillReading } from "./skill_use.ts";

const MAX_PATHS = 20;
const MAX_PATH_LENGTH = 1024;

/** The file that grows by a byte with each tool call of a session. Appends need no lock, and none is lost. */
function callsPath(sessionId: string): string {
  return join(stateDir(), "sessions", /^[\w-]{1,80}$/.test(sessionId) ? sessionId : "unknown", "tool-calls");
}

function count(...args: string[]): Effect {
  return { kind: "task", name: "count", args, detached: false };
}

/** A command is not parsed: one that names a skill's file is as good a sign of interest as one that reads it. */
function viewedPaths(event: HookEvent): string[] {
  const text = skillReading(event);
  const words = text && event.call.kind === "shell" ? text.split(/[\s"'`;|&<>()=]+/) : [text];
  const paths = words.filter((word) => word.includes("skills/") && word.length <= MAX_PATH_LENGTH);
  return [...new Set(paths)].slice(0, MAX_PATHS);
}

async function atStop(event: HookEvent, context: GateContext<Config, State>): Promise<Result<State>> {
  // A retry after another gate's refusal is the same request.
  const request = event.isRetry ? [] : [count("request")];
  const calls = context.config.daily_cap > 0 ? statOf(callsPath(event.sessionId))?.size ?? 0 : 0;
  const state = (calls > 0 && context.state()) || { added: 0, reflected: 0 };
  if (calls <= state.added) return request.length > 0 ? { effects: request } : {};
  const { effects = [], update } = (await import("./due.ts")).afterCalls(event, context, state, calls);
  return { effects: [...request, ...effects], update };
}

export default async function check(event: HookEvent, context: GateContext<Config, State>): Promise<Result<State>> {
  if (event.name === "sessionStart") return (await import("./start.ts")).atStart(event, context);
  if (event.name === "stop") return atStop(event, context);
  const [skill, paths] = [invokedSkill(event), viewedPaths(event)];
  const effects: Effect[] = [];
  if (event.name === "beforeTool" && context.config.daily_cap > 0) {
    effects.push({ kind: "append", path: callsPath(event.sessionId), text: "." });
  }
  if (skill) effects.push(count("use", skill));
  if (paths.length > 0) effects.push(count("view", event.cwd, ...paths));
  return effects.length > 0 ? { effects } : {};
}
