// Claude Code's transcript records no hook events, so they are worked out from what it does record.
import { isAbsolute, join } from "@std/path";
import { toEvent } from "./hooks.ts";
import type { Entry } from "../transcript/entry.ts";
import { startsTurn, type ToolUse, TurnBuilder } from "../transcript/turn.ts";
import type { PastEvent } from "../transcript/format.ts";

/** Hooks get a path as an absolute one, however the model wrote it. */
function hookInput(input: Record<string, unknown>, cwd: string): Record<string, unknown> {
  const path = input.file_path;
  return typeof path === "string" && isAbsolute(cwd) && !isAbsolute(path) && !path.startsWith("~")
    ? { ...input, file_path: join(cwd, path) }
    : input;
}

/** Whether the entry shows that an answer just before it was the last of its run. */
function followsStop(entry: Entry): boolean {
  if (entry.kind === "machine") return entry.source !== "notice";
  return startsTurn(entry) || entry.kind === "compaction";
}

/** The main conversation, or one subagent's. */
class Thread {
  readonly #builder = new TurnBuilder();
  readonly #denied = new Set<string>();
  #started = false;
  /** The newest text, while no call has followed it. */
  #answer: (Entry & { kind: "text" }) | null = null;
  #retrying = false;
  #promptId = "";

  constructor(readonly path: string) {}

  *take(entry: Entry): Generator<PastEvent> {
    if (followsStop(entry)) yield* this.stop();
    this.#promptId = entry.promptId || (startsTurn(entry) ? entry.uuid : this.#promptId);
    if (!this.#started) {
      yield entry.agentId ? this.#at(entry, "SubagentStart") : this.#at(entry, "SessionStart", { source: "startup" });
      this.#started = true;
    }
    const submitted = entry.kind === "prompt"
      ? entry.channel !== "rejection" && entry.channel !== "answer"
      : entry.kind === "machine" && entry.source === "task";
    // The hook runs before the prompt is recorded, so it sees the turn before.
    if (submitted && !entry.agentId && "text" in entry) {
      yield this.#at(entry, "UserPromptSubmit", { prompt: entry.text });
    }
    if (submitted && followsStop(entry)) this.#retrying = false;
    yield* this.#record(entry);
  }

  *stop(): Generator<PastEvent> {
    const answer = this.#answer;
    this.#answer = null;
    if (answer === null) return;
    const fields = { last_assistant_message: answer.text, stop_hook_active: this.#retrying };
    yield this.#at(answer, answer.agentId ? "SubagentStop" : "Stop", fields);
  }

  *#record(entry: Entry): Generator<PastEvent> {
    const tool = this.#builder.add(entry);
    if (entry.kind === "text") this.#answer = entry;
    if (entry.kind === "call" || entry.kind === "interrupt" || entry.kind === "api-error") this.#answer = null;
    if (entry.kind === "denial") this.#denied.add(entry.id);
    if (entry.kind === "machine" && /^(?:Subagent)?Stop hook/.test(entry.text)) this.#retrying = true;
    if (entry.kind === "call") yield this.#ofTool(entry, "PreToolUse", entry);
    if (entry.kind === "result" && tool && !this.#denied.delete(entry.id)) {
      if (!entry.isError) yield this.#ofTool(entry, "PostToolUse", tool, { tool_response: entry.response });
      // The client turned such a call down as invalid, so it never ran.
      else if (!entry.text.startsWith("<tool_use_error>")) {
        yield this.#ofTool(entry, "PostToolUseFailure", tool, { error: entry.text });
      }
    }
    if (entry.agentId) return;
    if (entry.kind === "compaction") yield this.#at(entry, "SessionStart", { source: "compact" });
    if (entry.kind === "api-error") {
      yield this.#at(entry, "StopFailure", { error: entry.error, last_assistant_message: entry.text });
    }
  }

  #ofTool(
    entry: Entry,
    name: string,
    { id, call }: Pick<ToolUse, "id" | "call">,
    fields: object = {},
  ): PastEvent {
    const tool = { tool_name: call.name, tool_input: hookInput(call.input, entry.cwd), tool_use_id: id };
    return this.#at(entry, name, { ...tool, ...fields });
  }

  #at(entry: Entry, name: string, fields: object = {}): PastEvent {
    const event = toEvent({
      hook_event_name: name,
      session_id: entry.session,
      transcript_path: this.path,
      cwd: entry.cwd,
      prompt_id: this.#promptId,
      agent_id: entry.agentId,
      ...fields,
    });
    const key = entry.uuid ? [name, entry.uuid, event.callId].join(" ") : null;
    return { event, turn: this.#builder.turn, time: entry.time, key };
  }
}

/** The hook events of the transcript at `path`, in order. */
export function* pastEventsOf(entries: Iterable<Entry>, path: string): Generator<PastEvent> {
  const threads = new Map<string, Thread>();
  for (const entry of entries) {
    if (!threads.has(entry.agentId)) threads.set(entry.agentId, new Thread(path));
    yield* threads.get(entry.agentId)!.take(entry);
  }
  for (const thread of threads.values()) yield* thread.stop();
}
