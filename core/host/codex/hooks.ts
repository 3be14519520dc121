// Codex's hook payloads and answers.
import { Refusal } from "../../base/errors.ts";
import type { Answer, EventName, HookEvent, HookProtocol } from "../event.ts";
import { causeOf, eventCalled, hooksServing, identityOf, objectAt, requireReadable, textsOf } from "../payload.ts";
import { exitCodeOf, sessionFolder } from "./session_file.ts";
import { toolCall, TOOLS_OF } from "./tools.ts";

export const EVENTS: Partial<Record<EventName, string>> = {
  sessionStart: "SessionStart",
  prompt: "UserPromptSubmit",
  beforeTool: "PreToolUse",
  afterTool: "PostToolUse",
  toolFailed: "PostToolUse",
  stop: "Stop",
  subagentStart: "SubagentStart",
  subagentStop: "SubagentStop",
  beforeCompaction: "PreCompact",
  sessionEnd: "SessionEnd",
};

/** Past about 10,000 bytes, the client moves the rest to a file. */
const CONTEXT_LIMIT = 9_000;
const TAKES_CONTEXT = ["sessionStart", "prompt", "beforeTool", "afterTool", "toolFailed"];

function decode(payload: unknown): HookEvent {
  const { fields, text } = textsOf(payload);
  const hostName = text("hook_event_name");
  const sent = eventCalled(EVENTS, hostName, "Codex CLI");
  if (fields.prompt_id && !fields.turn_id) {
    throw new Refusal("the payload is Claude Code's, so check the hook's --host");
  }
  const call = toolCall(text("tool_name"), objectAt(fields, "tool_input"));
  if (sent === "beforeTool") requireReadable(call);
  const [transcriptPath, callId, agentId] = [text("transcript_path"), text("tool_use_id"), text("agent_id")];
  const code = sent === "afterTool" && call.kind === "shell" ? exitCodeOf(transcriptPath, callId) : 0;
  const name = code ? "toolFailed" : sent;
  const projectDir = sessionFolder(transcriptPath);
  return {
    name,
    hostName,
    // The client runs a call that a hook asks about.
    host: { pid: projectDir && String(Deno.ppid), projectDir, headless: false, unattended: false, canAsk: false },
    sessionId: text("session_id"),
    cwd: text("cwd") || Deno.cwd(),
    transcriptPath,
    promptId: text("turn_id"),
    agentId,
    agentType: text("agent_type"),
    call,
    callId,
    identity: identityOf(call),
    result: sent !== "afterTool" || code === null ? null : code === 0 ? "succeeded" : "failed",
    prompt: text("prompt"),
    typedPrompt: name === "prompt" && !agentId ? text("prompt") : null,
    lastMessage: text("last_assistant_message"),
    isRetry: fields.stop_hook_active === true,
    cause: causeOf(text("source") || text("reason")),
    apiError: { category: "", details: "" },
    hostText: () => JSON.stringify(payload),
  };
}

/** The client drops a whole answer, its refusal too, for one key that it does not expect at that event. */
function encode(event: HookEvent | null, { refusal, question, context, notice }: Answer): object | null {
  const [reason, beforeTool] = [refusal || question, event?.name === "beforeTool"];
  const specific = {
    ...beforeTool && reason && { permissionDecision: "deny", permissionDecisionReason: reason },
    ...context && { additionalContext: context },
  };
  const answer = {
    ...reason && !beforeTool && { decision: "block", reason },
    ...Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event?.hostName, ...specific } },
    ...notice && { systemMessage: notice },
  };
  return Object.keys(answer).length > 0 ? answer : null;
}

export const CODEX_HOOKS: HookProtocol = {
  decode,
  encode,
  contextRoom: ({ name }) => TAKES_CONTEXT.includes(name) ? CONTEXT_LIMIT : 0,
  hooksFor: (interests) =>
    hooksServing(
      EVENTS,
      interests,
      (one) =>
        one.startsWith("mcp:")
          ? [`mcp__*${one.slice("mcp:".length)}`]
          : TOOLS_OF[one as keyof typeof TOOLS_OF] ?? (causeOf(one) ? [one] : []),
    ),
  whyNotServed: ({ apiError }) => apiError ? "it has no event for an API error" : null,
  installedGates: async (scope, event) => (await import("./install/listed.ts")).listedGates(scope, event),
};
