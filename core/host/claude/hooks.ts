// Claude Code's hook payloads and answers.
import { attempt, Refusal } from "../../base/errors.ts";
import type { Answer, EventName, HookEvent, HookProtocol } from "../event.ts";
import type { HostName } from "../host.ts";
import { causeOf, hooksServing, identityOf, objectAt, textsOf } from "../payload.ts";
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
export function toEvent(payload: unknown, env: (name: string) => string | undefined = () => undefined): HookEvent {
  const { fields, text } = textsOf(payload);
  const hostName = text("hook_event_name");
  if (hostName === "") throw new Refusal("the payload has no hook_event_name");
  const input = objectAt(fields, "tool_input");

  const name = (Object.keys(EVENTS) as EventName[]).find((name) => EVENTS[name] === hostName) ?? "other";
  const call = toolCall(text("tool_name"), input);
  const [prompt, agentId, cause] = [text("prompt"), text("agent_id"), text("source") || text("reason")];
  const isTyped = name === "prompt" && !agentId && !prompt.trimStart().startsWith("<task-notification>");
  const failure = fields.is_interrupt === true ? "interrupted" : "failed";
  return {
    name,
    hostName,
    host: {
      pid: env("CLAUDE_PID") ?? "",
      projectDir: env("CLAUDE_PROJECT_DIR") ?? "",
      headless: env("CLAUDE_CODE_ENTRYPOINT") === "sdk-cli",
      unattended: env("CLAUDE_CODE_SESSION_ATTENDED") === "0",
      canAsk: true,
    },
    sessionId: text("session_id") || (env("CLAUDE_SESSION_ID") ?? ""),
    cwd: text("cwd") || Deno.cwd(),
    transcriptPath: text("transcript_path"),
    promptId: text("prompt_id"),
    agentId,
    agentType: text("agent_type"),
    call,
    callId: text("tool_use_id"),
    identity: identityOf(call),
    result: name === "afterTool" ? "succeeded" : name === "toolFailed" ? failure : null,
    prompt,
    typedPrompt: isTyped ? prompt : null,
    lastMessage: text("last_assistant_message"),
    isRetry: fields.stop_hook_active === true,
    cause: causeOf(cause),
    apiError: {
      category: text("error"),
      details: typeof fields.error_details === "string" ? fields.error_details : "",
    },
    hostText: () => JSON.stringify(payload),
  };
}

/** It never says "allow", which would skip the user's own prompt. */
function encode(event: HookEvent | null, { refusal, question, context, notice }: Answer): object | null {
  const beforeTool = event?.name === "beforeTool";
  const specific = {
    ...beforeTool && (refusal || question) &&
      { permissionDecision: refusal ? "deny" : "ask", permissionDecisionReason: refusal || question },
    ...context && { additionalContext: context },
  };
  const answer = {
    ...refusal && !beforeTool && { decision: "block", reason: refusal },
    ...Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event?.hostName, ...specific } },
    ...notice && { systemMessage: notice },
  };
  return Object.keys(answer).length > 0 ? answer : null;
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
