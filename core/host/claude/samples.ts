// Payloads with which `doctor` tries our hooks.
import { join } from "@std/path";
import * as v from "valibot";

const Answer = v.object({ systemMessage: v.optional(v.string(), "") });

export function usualSample(event: string): string {
  return event === "SessionStart" ? "startup" : "Bash";
}

export function payload(event: string, sample: string, cwd: string): object {
  const input = { command: "echo hello", file_path: join(cwd, "sample.txt"), content: "hello\n", prompt: "Say hello." };
  return {
    hook_event_name: event,
    session_id: "doctor",
    cwd,
    ...event.includes("ToolUse") && { tool_name: sample, tool_input: input, tool_use_id: "doctor" },
    ...event === "SessionStart" && { source: sample },
    ...event === "UserPromptSubmit" && { prompt: "Say hello." },
    ...event.endsWith("Stop") && { last_assistant_message: "Hello." },
  };
}

export function variables(scratch: string, cwd: string): Record<string, string> {
  return { CLAUDE_CONFIG_DIR: join(scratch, "claude"), CLAUDE_PROJECT_DIR: cwd };
}

export function noticeIn(stdout: string): string {
  return v.parse(Answer, JSON.parse(stdout.trim() || "{}")).systemMessage;
}
