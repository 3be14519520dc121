// Payloads with which `doctor` tries our hooks.
import * as v from "valibot";

const Answer = v.object({ systemMessage: v.optional(v.string(), "") });

const INPUT = { command: "echo hello", file_path: "sample.txt", content: "hello\n" };

export function usualSample(event: string): string {
  return event === "SessionStart" ? "startup" : "run_shell_command";
}

export function payload(event: string, sample: string, cwd: string): object {
  return {
    hook_event_name: event,
    session_id: "doctor",
    cwd,
    ...event.endsWith("Tool") && { tool_name: sample, tool_input: INPUT },
    ...event === "SessionStart" && { source: sample },
    ...event.endsWith("Agent") && { prompt: "Say hello." },
    ...event === "AfterAgent" && { prompt_response: "Hello." },
  };
}

export function variables(scratch: string, cwd: string): Record<string, string> {
  return { GEMINI_CLI_HOME: scratch, GEMINI_PROJECT_DIR: cwd };
}

export function noticeIn(stdout: string): string {
  return v.parse(Answer, JSON.parse(stdout.trim() || "{}")).systemMessage;
}
