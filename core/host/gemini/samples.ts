// Payloads with which `doctor` tries our hooks.
import * as v from "valibot";
import type { Interests } from "../event.ts";
import { samplesFor } from "../sample_calls.ts";
import { GEMINI_HOOKS } from "./hooks.ts";

const Answer = v.object({ systemMessage: v.optional(v.string(), "") });

const INPUT = { command: "echo hello", file_path: "sample.txt", content: "hello\n" };

export function payloads(event: string, gates: readonly Interests[], cwd: string): string[] {
  return samplesFor(GEMINI_HOOKS, event, gates, "run_shell_command").map((sample) =>
    JSON.stringify({
      hook_event_name: event,
      session_id: "doctor",
      cwd,
      ...event.endsWith("Tool") && { tool_name: sample, tool_input: INPUT },
      ...event === "SessionStart" && { source: "startup" },
      ...event.endsWith("Agent") && { prompt: "Say hello." },
      ...event === "AfterAgent" && { prompt_response: "Hello." },
    })
  );
}

export function variables(scratch: string, cwd: string): Record<string, string> {
  return { GEMINI_CLI_HOME: scratch, GEMINI_PROJECT_DIR: cwd };
}

export function noticeIn(stdout: string): string {
  return v.parse(Answer, JSON.parse(stdout.trim() || "{}")).systemMessage;
}
