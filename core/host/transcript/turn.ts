import type { Entry } from "./entry.ts";
import { addedBy, lineOf, type ToolCall } from "../tool_call.ts";

/** A tool call of the main thread. */
export interface ToolUse {
  id: string;
  call: ToolCall;
  /** Null when none has come. */
  result: { text: string; failed: boolean } | null;
}

/** What the agent was told outside a tool's result. */
export interface Notice {
  /** A finished background task, a command that the user ran, the user's words, or the summary of a compaction. */
  source: "task" | "command" | "user" | "summary";
  text: string;
  /** How many of the tools came before it. */
  after: number;
}

/** What was done over a stretch of one thread, oldest first. */
export interface Activity {
  tools: ToolUse[];
  notices?: Notice[];
  /** Set when the stretch is longer than what was read or kept, so that its start is missing. */
  truncated?: true;
}

/** What has happened since the user last started a turn. A Stop hook's feedback or a task notification starts none. */
export interface Turn extends Activity {
  /** The prompt that started it, then anything that the user typed during it. Empty when there is no transcript. */
  prompts: string[];
  /** The newest assistant text. */
  message: string;
  /** The last assistant text before the turn started. */
  previousMessage: string;
  /** This turn and those before it. In a hook it reads the whole transcript, so ask only when the turn is not enough. */
  session?(): Activity;
}

/** How much of a session's calls, results and notices is kept, in characters. Past it, the next turn starts afresh. */
const MAX_SESSION_TEXT = 16 * 1024 * 1024;

export function startsTurn(entry: Entry): boolean {
  return entry.kind === "prompt" && !["mid-turn", "rejection", "answer"].includes(entry.channel);
}

function sourceOf(entry: Entry, afterCompaction: boolean): Notice["source"] | null {
  if (entry.kind === "prompt") return "user";
  if (entry.kind !== "machine" || entry.source === "hook") return null;
  return entry.source !== "notice" ? entry.source : afterCompaction ? "summary" : null;
}

/** Follows one thread's entries, oldest first. */
export class TurnBuilder {
  #session: Activity = { tools: [] };
  #kept = 0;
  #afterCompaction = false;
  readonly #unanswered = new Map<string, ToolUse>();
  /** The current turn, which changes in place until the next one starts. */
  turn: Turn = this.#emptyTurn("");

  /** Returns the call that the entry answers, if it is a result. */
  add(entry: Entry): ToolUse | undefined {
    if (startsTurn(entry)) this.#startTurn();
    if (entry.kind === "prompt") this.turn.prompts.push(entry.text);
    if (entry.kind === "text") this.turn.message = entry.text;
    const source = sourceOf(entry, this.#afterCompaction);
    this.#afterCompaction = entry.kind === "compaction";
    if ("text" in entry) this.#kept += entry.text.length;
    if (source && "text" in entry) {
      for (const activity of [this.turn, this.#session]) {
        (activity.notices ??= []).push({ source, text: entry.text, after: activity.tools.length });
      }
    }
    if (entry.kind === "call") {
      const tool = { id: entry.id, call: entry.call, result: null };
      this.turn.tools.push(tool);
      this.#session.tools.push(tool);
      this.#unanswered.set(tool.id, tool);
      this.#kept += [lineOf(tool.call), ...tool.call.changes.flatMap(addedBy)].reduce((n, text) => n + text.length, 0);
    }
    if (entry.kind !== "result") return undefined;
    const tool = this.#unanswered.get(entry.id);
    this.#unanswered.delete(entry.id);
    return tool && Object.assign(tool, { result: { text: entry.text, failed: entry.isError } });
  }

  #startTurn(): void {
    if (this.#kept > MAX_SESSION_TEXT) {
      this.#session = { tools: [], truncated: true };
      this.#kept = 0;
    }
    this.turn = this.#emptyTurn(this.turn.message || this.turn.previousMessage);
  }

  #emptyTurn(previousMessage: string): Turn {
    return { prompts: [], tools: [], message: "", previousMessage, session: () => this.#session };
  }
}
