// Codex's hook payloads and answers. Two facts that it leaves out of a payload are read from the ends of its transcript.
import { attempt, Refusal } from "../../base/errors.ts";
import type { HookEvent, HookProtocol } from "../event.ts";
import { encode, eventCalled, type EventNames, hooksServing, Payload, requireReadable } from "../shared/hooks.ts";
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

export const EVENTS: EventNames = {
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

function decode(sent: unknown): HookEvent {
  const payload = new Payload(sent);
  const name = eventCalled(EVENTS, payload.hostName, "Codex CLI");
  if (payload.fields.prompt_id && !payload.fields.turn_id) {
    throw new Refusal("the payload is Claude Code's, so check the hook's --host");
  }
  const call = toolCall(payload.text("tool_name"), payload.object("tool_input"));
  if (name === "beforeTool") requireReadable(call);
  const transcript = payload.text("transcript_path");
  const code = name === "afterTool" && call.kind === "shell" ? exitCodeOf(transcript, payload.text("tool_use_id")) : 0;
  const projectDir = sessionFolder(transcript);
  return {
    ...payload.event(code ? "toolFailed" : name, call, { pid: projectDir && String(Deno.ppid), projectDir }),
    ...code === null && { result: null },
    promptId: payload.text("turn_id"),
  };
}

export const CODEX_HOOKS: HookProtocol = {
  decode,
  // The client runs a call that a hook asks about. It drops a whole answer for one key that it does not expect.
  encode: (event, answer) => encode(event, { ...answer, refusal: answer.refusal || answer.question }),
  contextRoom: ({ name }) => TAKES_CONTEXT.includes(name) ? CONTEXT_LIMIT : 0,
  hooksFor: hooksServing(EVENTS, { tools: TOOLS_OF, mcpPrefix: "mcp__", causes: true }),
  whyNotServed: ({ apiError }) => apiError ? "it has no event for an API error" : null,
  installedGates: async (scope, event) => (await import("./install/gate_list.ts")).listedGates(scope, event),
};
