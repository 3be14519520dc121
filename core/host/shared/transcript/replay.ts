// Transcripts record no hook events, so they are worked out from what is recorded.
import { getOrMake } from "../../../base/memo.ts";
import type { EventName, HookEvent } from "../../event.ts";
import type { ToolCall } from "../../tool_call.ts";
import type { Entry } from "../../transcript/entry.ts";
import type { PastEvent, TranscriptFormat } from "../../transcript/format.ts";
import { startsTurn, type ToolUse, TurnBuilder } from "../../transcript/turn.ts";
import { type EventNames, Payload } from "../hooks.ts";

/** An event as a transcript shows it, at `entry`. `payload` lacks the call, which is `tool`. */
export interface RecordedEvent {
  name: EventName;
  entry: Entry;
  payload: object;
  tool?: Pick<ToolUse, "id" | "call">;
}

interface ReplayRules {
  names: EventNames;
  eventOf(recorded: RecordedEvent): HookEvent;
  refusesStop(entry: Entry & { kind: "machine" }): boolean;
  /** Whether the client turned the call down as invalid. */
  neverRan?(entry: Entry & { kind: "result" }): boolean;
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

  constructor(readonly path: string, readonly rules: ReplayRules) {}

  *take(entry: Entry): Generator<PastEvent> {
    if (followsStop(entry)) yield* this.stop();
    this.#promptId = entry.promptId || (startsTurn(entry) ? entry.uuid : this.#promptId);
    if (!this.#started) {
      yield* entry.agentId ? this.#at(entry, "subagentStart") : this.#at(entry, "sessionStart", { source: "startup" });
      this.#started = true;
    }
    const submitted = entry.kind === "prompt"
      ? entry.channel !== "rejection" && entry.channel !== "answer"
      : entry.kind === "machine" && entry.source === "task";
    // The hook runs before the prompt is recorded, so it sees the turn before.
    if (submitted && !entry.agentId && "text" in entry) yield* this.#at(entry, "prompt", { prompt: entry.text });
    if (submitted && followsStop(entry)) this.#retrying = false;
    yield* this.#record(entry);
  }

  *stop(): Generator<PastEvent> {
    const answer = this.#answer;
    this.#answer = null;
    if (answer === null) return;
    const fields = { last_assistant_message: answer.text, stop_hook_active: this.#retrying };
    yield* this.#at(answer, answer.agentId ? "subagentStop" : "stop", fields);
  }

  *#record(entry: Entry): Generator<PastEvent> {
    const tool = this.#builder.add(entry);
    if (entry.kind === "text") this.#answer = entry;
    if (entry.kind === "call" || entry.kind === "interrupt" || entry.kind === "api-error") this.#answer = null;
    if (entry.kind === "denial") this.#denied.add(entry.id);
    if (entry.kind === "machine" && this.rules.refusesStop(entry)) this.#retrying = true;
    if (entry.kind === "call") yield* this.#at(entry, "beforeTool", {}, entry);
    if (entry.kind === "result" && tool && !this.#denied.delete(entry.id) && !this.rules.neverRan?.(entry)) {
      yield* this.#at(entry, entry.isError ? "toolFailed" : "afterTool", {}, tool);
    }
    if (entry.agentId) return;
    if (entry.kind === "compaction") yield* this.#at(entry, "sessionStart", { source: "compact" });
    if (entry.kind === "api-error") yield* this.#at(entry, "apiError", { last_assistant_message: entry.text });
  }

  *#at(entry: Entry, name: EventName, fields: object = {}, tool?: RecordedEvent["tool"]): Generator<PastEvent> {
    const hostName = this.rules.names[name];
    if (!hostName) return;
    const payload = {
      hook_event_name: hostName,
      session_id: entry.session,
      transcript_path: this.path,
      cwd: entry.cwd,
      prompt_id: this.#promptId,
      agent_id: entry.agentId,
      ...fields,
    };
    const event = this.rules.eventOf({ name, entry, payload, tool });
    const key = entry.uuid ? [name, entry.uuid, event.callId].join(" ") : null;
    yield { event, turn: this.#builder.turn, time: entry.time, key };
  }
}

/** The hook events of the transcript at `path`, in order. */
export function* replay(entries: Iterable<Entry>, path: string, rules: ReplayRules): Generator<PastEvent> {
  const threads = new Map<string, Thread>();
  for (const entry of entries) yield* getOrMake(threads, entry.agentId, () => new Thread(path, rules)).take(entry);
  for (const thread of threads.values()) yield* thread.stop();
}

/** The `pastEventsOf` of a host whose entries hold all that an event does. */
export function replayer(
  names: EventNames,
  noCall: ToolCall,
  host: { canAsk: boolean },
): TranscriptFormat["pastEventsOf"] {
  const eventOf = ({ name, entry, payload, tool }: RecordedEvent): HookEvent => {
    const call = tool?.call ?? noCall;
    const action = call.kind === "shell" ? { line: call.line, dir: call.dir } : call.input;
    return {
      ...new Payload(payload).event(name, call, host),
      cwd: call.kind === "shell" && call.dir || entry.cwd,
      callId: tool?.id ?? "",
      identity: { attempt: action, action },
      hostText: () => "{}",
    };
  };
  return (entries, path) => replay(entries, path, { names, eventOf, refusesStop: ({ source }) => source === "hook" });
}
