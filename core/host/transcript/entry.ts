import type { ToolCall } from "../tool_call.ts";

/** Where and when an entry was recorded. A text that the record does not have is "". */
export interface Stamp {
  /** The record's id, which the copies in resumed and forked files keep. One record can give several entries. */
  uuid: string;
  /** ISO 8601. */
  time: string;
  session: string;
  cwd: string;
  /** Set on the user's side of the conversation. The same as the hooks' `prompt_id`. */
  promptId: string;
  /** Set inside a subagent. */
  agentId: string;
}

/** Who wrote a prompt: a person, the caller of `claude -p`, or an agent, for a subagent or as a plan. */
export type Author = "human" | "print" | "agent";

/**
 * How a prompt arrived. `queued` is one that only the queue recorded, `mid-turn` was typed while the model worked,
 * `rejection` holds the words typed when turning a tool down, `answer` those typed in answer to the agent's question,
 * `plan` is a plan that the user approved, and `command` is a typed skill, as `/name arguments`.
 */
export type Channel = "typed" | "queued" | "mid-turn" | "rejection" | "answer" | "plan" | "command";

/**
 * Text on the user's side that no person wrote as a prompt: a finished background task, a hook's feedback, the echo
 * or output of a built-in or `!` command, or any other notice of the client's.
 */
export type MachineSource = "task" | "hook" | "command" | "notice";

export type Happening =
  | { kind: "prompt"; author: Author; channel: Channel; text: string }
  | { kind: "machine"; source: MachineSource; text: string }
  /** One text block of the assistant's. */
  | { kind: "text"; text: string }
  | { kind: "call"; id: string; call: ToolCall }
  /** `response` is the structured form, which hooks get as `tool_response`. */
  | { kind: "result"; id: string; text: string; isError: boolean; response?: unknown }
  /** Comes just before the result of a call that was not allowed to run. */
  | { kind: "denial"; id: string; by: "user" | "hook" | "permissions" }
  | { kind: "interrupt" }
  | { kind: "skill"; name: string; by: "user" | "model" }
  | { kind: "api-error"; error: string; text: string }
  | { kind: "compaction" };

/** One thing that happened in a session. */
export type Entry = Stamp & Happening;
