// Codex's hook payloads and answers. Two facts that it leaves out of a payload are read from the ends of its transcript.
import { attempt, Refusal } from "../../base/errors.ts";
import type { Answer, EventName, HookEvent, HookProtocol } from "../event.ts";
import { causeOf, eventCalled, hooksServing, identityOf, objectAt, requireReadable, textsOf } from "../payload.ts";
import { toolCall, TOOLS_OF } from "./tools.ts";

const HEAD_BYTES = 16 * 1024;
/** An item holds its command's output, which the client cuts at 1 MiB and may write more than once. */
const TAIL_BYTES = [64 * 1024, 8 * 1024 * 1024];

/** The first bytes of a file or, with `fromEnd`, the last. "" when it cannot be read. */
function endOf(path: string, bytes: number, fromEnd: boolean): string {
  const file = path ? attempt(() => Deno.openSync(path)) : undefined;
  if (!file) return "";
  try {
    const { size } = file.statSync();
    const buffer = new Uint8Array(Math.min(size, bytes));
    if (fromEnd) file.seekSync(size - buffer.length, Deno.SeekMode.Start);
    return new TextDecoder().decode(buffer.subarray(0, attempt(() => file.readSync(buffer)) ?? 0));
  } finally {
    file.close();
  }
}

/** The folder in which the session started, or "". A payload's own is that of one command, which may be anywhere. */
function sessionFolder(transcriptPath: string): string {
  const quoted = /"cwd": ?("[^"\\]*(?:\\.[^"\\]*)*")/.exec(endOf(transcriptPath, HEAD_BYTES, false))?.[1];
  return quoted ? attempt(() => JSON.parse(quoted)) ?? "" : "";
}

/** Null when the transcript does not say. */
function exitCodeOf(transcriptPath: string, callId: string): number | null {
  for (const bytes of callId ? TAIL_BYTES : []) {
    for (const line of endOf(transcriptPath, bytes, true).split("\n").reverse()) {
      const item = line.includes(callId) ? attempt(() => JSON.parse(line).payload.item) : undefined;
      if (item?.id === callId && typeof item.exit_code === "number") return item.exit_code;
    }
  }
  return null;
}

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
  hooksFor: hooksServing(EVENTS, { tools: TOOLS_OF, mcpPrefix: "mcp__", causes: true }),
  whyNotServed: ({ apiError }) => apiError ? "it has no event for an API error" : null,
  installedGates: async (scope, event) => (await import("./install/listed.ts")).listedGates(scope, event),
};
