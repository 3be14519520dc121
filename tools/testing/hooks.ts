import type { Sandbox } from "./sandbox.ts";

interface HookAnswer {
  /** The reason of a refusal, on any event. */
  refusal?: string;
  question?: string;
  context?: string;
  notice?: string;
}

export function bash(command: string): object {
  return toolCall("Bash", { command });
}

export function toolCall(name: string, input: object): object {
  return { hook_event_name: "PreToolUse", tool_name: name, tool_input: input };
}

export function stop(message: string, retry: boolean = false): object {
  return { hook_event_name: "Stop", last_assistant_message: message, stop_hook_active: retry };
}

export function prompt(text: string): object {
  return { hook_event_name: "UserPromptSubmit", prompt: text };
}

/** Sends one event to `trimwrit gate WORDS`, which must exit 0. A pass in silence is `{}`. */
export async function hook(
  box: Sandbox,
  words: string,
  event: object | string,
  env?: Record<string, string>,
): Promise<HookAnswer> {
  const stdin = typeof event === "string" ? event : JSON.stringify({ session_id: "s1", cwd: box.dir, ...event });
  const { code, stdout, stderr } = await box.exec([...box.program, "gate", ...words.split(" ")], { stdin, env });
  if (code !== 0) throw new Error(`the hook exited with ${code}: ${stderr}`);
  const { decision, reason, systemMessage, hookSpecificOutput: specific = {} } = JSON.parse(stdout || "{}");
  const { permissionDecision: permission, permissionDecisionReason: why, additionalContext } = specific;
  if (permission === "allow") throw new Error("a gate must never answer allow");
  const refusal = decision === "block" ? reason : permission === "deny" ? why : undefined;
  const answer = {
    refusal,
    question: permission === "ask" ? why : undefined,
    context: additionalContext,
    notice: systemMessage,
  };
  return JSON.parse(JSON.stringify(answer));
}
