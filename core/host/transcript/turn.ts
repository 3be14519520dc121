import type { Entry } from "./entry.ts";
import type { ToolCall } from "../tool_call.ts";

/** A tool call of the main thread. */
export interface ToolUse {
  id: string;
  call: ToolCall;
  /** Null when none has come. */
  result: { text: string; failed: boolean } | null;
}

/** What has happened since the user last started a turn. A Stop hook's feedback or a task notification starts none. */
export interface Turn {
  /** The prompt that started it, then anything that the user typed during it. Empty when there is no transcript. */
  prompts: string[];
  tools: ToolUse[];
  /** The newest assistant text. */
  message: string;
  /** The last assistant text before the turn started. */
  previousMessage: string;
  /** Set when the turn is longer than what was read, so that its first prompts and tools are missing. */
  truncated?: true;
}

export function startsTurn(entry: Entry): boolean {
  return entry.kind === "prompt" && !["mid-turn", "rejection", "answer"].includes(entry.channel);
}

/** Follows one thread's entries, oldest first. */
export class TurnBuilder {
  /** The current turn, which changes in place until the next one starts. */
  turn: Turn = { prompts: [], tools: [], message: "", previousMessage: "" };
  readonly #unanswered = new Map<string, ToolUse>();

  /** Returns the call that the entry answers, if it is a result. */
  add(entry: Entry): ToolUse | undefined {
    if (startsTurn(entry)) {
      const previousMessage = this.turn.message || this.turn.previousMessage;
      this.turn = { prompts: [], tools: [], message: "", previousMessage };
    }
    if (entry.kind === "prompt") this.turn.prompts.push(entry.text);
    if (entry.kind === "text") this.turn.message = entry.text;
    if (entry.kind === "call") {
      const tool = { id: entry.id, call: entry.call, result: null };
      this.turn.tools.push(tool);
      this.#unanswered.set(tool.id, tool);
    }
    if (entry.kind !== "result") return undefined;
    const tool = this.#unanswered.get(entry.id);
    this.#unanswered.delete(entry.id);
    return tool && Object.assign(tool, { result: { text: entry.text, failed: entry.isError } });
  }
}
