// Gemini CLI's hook payloads and answers.
import { statOf } from "../../base/store/paths.ts";
import type { Answer, HookEvent, HookProtocol, Interests } from "../event.ts";
import { eventCalled, type EventNames, hooksServing, Payload, requireReadable } from "../shared/hooks.ts";
import type { ToolCall } from "../tool_call.ts";
import { commandFailed, toolCall, TOOLS_OF } from "./tools.ts";

/** Its event for a compaction comes before every request, and so tells nothing. */
export const EVENTS: EventNames = {
  sessionStart: "SessionStart",
  prompt: "BeforeAgent",
  beforeTool: "BeforeTool",
  afterTool: "AfterTool",
  toolFailed: "AfterTool",
  stop: "AfterAgent",
  sessionEnd: "SessionEnd",
};

const CONTEXT_LIMIT = 10_000;
const TAKES_CONTEXT = ["sessionStart", "prompt", "afterTool", "toolFailed"];

function hasFailed({ kind }: ToolCall, { error, llmContent }: Record<string, unknown>): boolean {
  return Boolean(error) || (kind === "shell" && typeof llmContent === "string" && commandFailed(llmContent));
}

/** Without the context of a hook before it, and the text of the files that it names. */
function typedPart(prompt: string): string {
  const words = prompt.startsWith("<hook_context>") ? prompt.slice(prompt.indexOf("</hook_context>") + 15) : prompt;
  return words.split("\n--- Content from referenced files ---", 1)[0]!.trim();
}

function decode(sent: unknown, env: (name: string) => string | undefined): HookEvent {
  const payload = new Payload(sent);
  const name = eventCalled(EVENTS, payload.hostName, "Gemini CLI");
  const cwd = payload.text("cwd") || Deno.cwd();
  const call = toolCall(payload.text("tool_name"), payload.object("tool_input"), cwd);
  if (name === "beforeTool") requireReadable(call);
  const failed = name === "afterTool" && hasFailed(call, payload.object("tool_response"));
  const event = payload.event(failed ? "toolFailed" : name, call, {
    pid: env("GEMINI_SESSION_ID") ? String(Deno.ppid) : "",
    projectDir: env("GEMINI_PROJECT_DIR") || cwd,
    // A question ends a headless run, and nothing tells a hook whether it is in one.
    canAsk: false,
    promptsWithRefusal: true,
  });
  // The payload's text is the whole turn's, with refused answers and repeated words, so it is the last resort.
  const unrecorded = name === "stop" && !event.isRetry && !(event.transcriptPath && statOf(event.transcriptPath));
  return {
    ...event,
    ...name === "prompt" ? { typedPrompt: typedPart(event.prompt) } : { prompt: "" },
    cwd: call.kind === "shell" && call.dir || cwd,
    lastMessage: unrecorded ? payload.text("prompt_response") : "",
  };
}

function encode(event: HookEvent | null, { refusal, question, context, notice }: Answer): object | null {
  const reason = refusal || question;
  const answer = {
    ...reason && { decision: event?.name === "stop" ? "block" : "deny", reason },
    ...context && { hookSpecificOutput: { hookEventName: event?.hostName, additionalContext: context } },
    // At a stop, the client shows and records the message in place of the reason.
    ...notice && { systemMessage: reason && event?.name === "stop" ? `${reason}\n${notice}` : notice },
  };
  return Object.keys(answer).length > 0 ? answer : null;
}

function whyNotServed({ apiError, subagentStart, subagentStop, beforeTool }: Interests): string | null {
  if (apiError) return "it has no event for an API error";
  if (subagentStart || subagentStop) return "it has no event for the start or end of a subagent";
  return beforeTool?.join() === "subagent" ? "a call of a subagent cannot name a model there" : null;
}

export const GEMINI_HOOKS: HookProtocol = {
  decode,
  encode,
  contextRoom: ({ name }) => TAKES_CONTEXT.includes(name) ? CONTEXT_LIMIT : 0,
  // A matcher can name only one cause, so a hook takes them all.
  hooksFor: hooksServing(EVENTS, { tools: TOOLS_OF, mcpPrefix: "mcp_", causes: false }),
  whyNotServed,
};
