// Claude Code's hook payloads and answers.
import { attempt, Refusal } from "../../base/errors.ts";
import type { EventName, HookEvent, HookProtocol } from "../event.ts";
import type { HostName } from "../host.ts";
import { encode, hooksServing, Payload } from "../shared/hooks.ts";
import { MCP_PREFIX, toolCall, TOOLS_OF } from "./tools.ts";

export const EVENTS: Record<EventName, string> = {
  sessionStart: "SessionStart",
  prompt: "UserPromptSubmit",
  beforeTool: "PreToolUse",
  afterTool: "PostToolUse",
  toolFailed: "PostToolUseFailure",
  stop: "Stop",
  apiError: "StopFailure",
  subagentStart: "SubagentStart",
  subagentStop: "SubagentStop",
  beforeCompaction: "PreCompact",
  sessionEnd: "SessionEnd",
};

/** Past this, the client shows the model only a short preview. */
const CONTEXT_LIMIT = 10_000;

/** At a stop, context would make the model answer again, and the other events take none. */
const TAKES_CONTEXT = ["sessionStart", "prompt", "beforeTool", "afterTool", "toolFailed", "subagentStart"];

/** Checks a payload's shape. `env` is the hook's environment. */
export function toEvent(sent: unknown, env: (name: string) => string | undefined = () => undefined): HookEvent {
  const payload = new Payload(sent);
  if (payload.hostName === "") throw new Refusal("the payload has no hook_event_name");
  const name = (Object.keys(EVENTS) as EventName[]).find((name) => EVENTS[name] === payload.hostName) ?? "other";
  const event = payload.event(name, toolCall(payload.text("tool_name"), payload.object("tool_input")), {
    pid: env("CLAUDE_PID") ?? "",
    projectDir: env("CLAUDE_PROJECT_DIR") ?? "",
    headless: env("CLAUDE_CODE_ENTRYPOINT") === "sdk-cli",
    unattended: env("CLAUDE_CODE_SESSION_ATTENDED") === "0",
    canAsk: true,
  });
  const { is_interrupt: interrupted, error_details: details } = payload.fields;
  event.sessionId ||= env("CLAUDE_SESSION_ID") ?? "";
  event.apiError = { category: payload.text("error"), details: typeof details === "string" ? details : "" };
  if (name === "toolFailed" && interrupted === true) event.result = "interrupted";
  if (event.prompt.trimStart().startsWith("<task-notification>")) event.typedPrompt = null;
  return event;
}

/** Gemini CLI's events have other names. Codex's have the same, and count turns in another key. */
export function otherSender(payload: string): HostName | undefined {
  if (!/"(?:turn_id|(?:Before|After)(?:Tool|Agent))"/.test(payload)) return undefined;
  const { hook_event_name: event, turn_id: turn, prompt_id: prompt } = attempt(() => JSON.parse(payload)) ?? {};
  if (/^(?:Before|After)(?:Tool|Agent)$/.test(event)) return "gemini";
  return turn && !prompt && Object.values(EVENTS).includes(event) ? "codex" : undefined;
}

export const CLAUDE_HOOKS: HookProtocol = {
  hasAsync: true,
  decode: toEvent,
  encode,
  contextRoom: ({ name }) => TAKES_CONTEXT.includes(name) ? CONTEXT_LIMIT : 0,
  hooksFor: hooksServing(EVENTS, { tools: TOOLS_OF, mcpPrefix: MCP_PREFIX, causes: true }),
};
