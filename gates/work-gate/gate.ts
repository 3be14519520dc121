import { resolve } from "@std/path";
import type { Gate, GateContext } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { statOf } from "../../core/base/store/paths.ts";
import type { WorkState } from "../../core/work/state.ts";

// Loaded on every hook call: the cheap signs without which the check has nothing to say or to note.

/** The words of `trimwrit work mode`, `git worktree add` and git's ways to apply a patch. */
const TELLING = ["mode", "worktree", "apply", "am"];

function isLargeRead({ call, cwd }: HookEvent, { large_read_kb }: Config): boolean {
  return call.kind === "read" && call.whole &&
    (statOf(resolve(cwd, call.path))?.size ?? 0) > large_read_kb * 1024;
}

async function concerns(event: HookEvent, context: GateContext<Record<string, unknown>>): Promise<boolean> {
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

const READ_ONLY = ["Explore", "Plan", "trimwrit:reviewer"].map((agent) => ({ agent, paths: [] }));

function isScope({ agent, paths }: Record<string, unknown>): boolean {
  return typeof agent === "string" && Array.isArray(paths) && paths.every((path) => typeof path === "string");
}

const SETTINGS = {
  strict: setting("flag", false, "Refuse a write when the gate cannot reach a verdict", GUARDED),
  route: setting("flag", true, "Take the mode from a clearly shaped prompt", GUARDED),
  require_mode: setting("flag", true, "Refuse writes while the session has no mode", GUARDED),
  exempt: setting("texts", [], "Globs of further project files that need no approval", GUARDED),
  subagent_scopes: setting("records", READ_ONLY, "For a type of subagent, the globs that it may write", {
    ...GUARDED,
    fault: (scopes) => scopes.every(isScope) ? null : 'must hold objects such as {"agent": "NAME", "paths": ["GLOB"]}',
    limits: {
      items: {
        type: "object",
        required: ["agent", "paths"],
        properties: { agent: { type: "string" }, paths: { type: "array", items: { type: "string" } } },
      },
    },
  }),
  advise: setting("flag", true, "Report failing tests, a low self-score, reply style and oversized reads"),
  large_read_kb: setting("integer", 100, "A whole-file read above this size is reported"),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "work-gate",
  summary: "Refuses source writes until you have approved a plan, and then its tests",
  events: {
    sessionStart: ["compact"],
    prompt: [],
    beforeTool: ["edit", "shell", "read", "search"],
    afterTool: ["edit", "shell", "web"],
    toolFailed: ["shell"],
    stop: [],
  },
  settings: SETTINGS,
  readsDisk: true,
  needsFolder: true,
  concerns,
  failsClosed: ({ name, call }, config) =>
    config?.strict === true && name === "beforeTool" && (call.kind === "edit" || call.kind === "shell"),
  tasks: { "record-plan": { load: () => import("./record_plan.ts") } },
  load: () => import("./check.ts"),
};

export default gate;
