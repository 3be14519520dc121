import type { Entry } from "../../host/transcript/entry.ts";
import { startsTurn } from "../../host/transcript/turn.ts";
import type { ToolCall } from "../../host/tool_call.ts";

/** What one turn left behind. */
export interface Outcome {
  /** Of its prompt, which the copies in resumed and forked files keep. */
  uuid: string;
  session: string;
  /** When it was asked for, in milliseconds since the epoch. */
  time: number;
  /** The answer that it ended on. One that a Stop gate sent back is not it. */
  message: string;
  /** By id, without those that were not allowed to run. */
  calls: Map<string, ToolCall>;
}

/** The main conversation's turns that a person started. A `claude -p` run, such as a measurement, is none. */
export function* outcomesOf(entries: Iterable<Entry>): Generator<Outcome> {
  let turn: Outcome | undefined;
  for (const entry of entries) {
    if (entry.agentId) continue;
    if (entry.kind === "prompt" && startsTurn(entry)) {
      if (turn) yield turn;
      const { uuid, session, time, author } = entry;
      turn = author === "human" || entry.channel === "plan"
        ? { uuid, session, time: Date.parse(time), message: "", calls: new Map() }
        : undefined;
    }
    if (!turn) continue;
    if (entry.kind === "text") turn.message = entry.text;
    if (entry.kind === "denial") turn.calls.delete(entry.id);
    if (entry.kind === "call") {
      turn.calls.set(entry.id, entry.call);
      turn.message = "";
    }
  }
  if (turn) yield turn;
}
