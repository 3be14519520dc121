// Payloads with which `doctor` tries our hooks.
import { join } from "@std/path";
import * as v from "valibot";

/** The client drops an answer with any other key. */
const Answer = v.strictObject({
  systemMessage: v.optional(v.string(), ""),
  decision: v.optional(v.literal("block")),
  reason: v.optional(v.string()),
  hookSpecificOutput: v.optional(v.unknown()),
});

const PATCH = "*** Begin Patch\n*** Add File: sample.txt\n+hello\n*** End Patch";

export function usualSample(event: string): string {
  return event === "SessionStart" ? "startup" : "Bash";
}

export function payload(event: string, sample: string, cwd: string): object {
  return {
    hook_event_name: event,
    session_id: "doctor",
    turn_id: "doctor",
    cwd,
    ...event.endsWith("ToolUse") &&
      { tool_name: sample, tool_input: { command: sample === "apply_patch" ? PATCH : "echo hello" } },
    ...event === "SessionStart" && { source: sample },
    ...event === "UserPromptSubmit" && { prompt: "Say hello." },
    ...event.endsWith("Stop") && { last_assistant_message: "Hello." },
  };
}

export function variables(scratch: string): Record<string, string> {
  return { CODEX_HOME: join(scratch, "codex") };
}

export function noticeIn(stdout: string): string {
  return v.parse(Answer, JSON.parse(stdout.trim() || "{}")).systemMessage;
}
