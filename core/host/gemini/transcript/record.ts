// A chat is a log of changes. A message is written again under its id when it gains calls, and the whole history is
// written again under new ids after a cancelled call. Nothing in it marks the user's own words.
import {
  blocksOf,
  fieldsOf,
  firstRecord,
  headOf,
  inStretches,
  parseRecord,
  textOf,
} from "../../shared/transcript/records.ts";
import type { Entry, Happening } from "../../transcript/entry.ts";
import type { Cursor, Follower, Parsed, RawRecord } from "../../transcript/format.ts";
import { commandFailed, toolCall } from "../tools.ts";
import { isSubagentFile, projectRootOf, wasTyped } from "./project.ts";

export { isSubagentFile };

const NEW_HISTORY = '{"$set":{"messages":';
const HISTORY_START = /^<(?:session_context|state_snapshot)>/;
const OWN_COMMAND = "I ran the following shell command:";
const STOP_REFUSED = "Agent execution blocked: ";
const CLIENT_TEXT = /^(?:<(?:session_context|state_snapshot|hook_context)>|System: |Please continue\.$)/;

/** A new history only repeats messages, so it is not parsed. */
export function parseLine(bytes: Uint8Array): Parsed {
  if (headOf(bytes, NEW_HISTORY.length) === NEW_HISTORY) return { $set: { messages: [] } };
  const record = parseRecord(bytes);
  if (typeof record === "string" || record.$set === undefined) return record;
  const { messages, sessionId } = fieldsOf(record.$set);
  return messages === undefined && sessionId === undefined ? "unneeded" : record;
}

export function isHeader(record: RawRecord): boolean {
  return typeof record.sessionId === "string" && typeof record.projectHash === "string";
}

export function isClientText(text: string): boolean {
  return CLIENT_TEXT.test(text) || text.startsWith(OWN_COMMAND);
}

/** A subagent's file lies in a folder that has its parent's id as its name. */
export function ownerOf(header: RawRecord, path: string): { session: string; agentId: string } {
  const id = textOf(header.sessionId);
  if (isSubagentFile(path)) return { session: path.split(/[\\/]/).at(-2)!, agentId: id || "unknown" };
  return { session: id, agentId: header.kind === "subagent" ? id : "" };
}

function textIn(content: unknown): string {
  return blocksOf(content).filter(({ thought }) => !thought).map(({ text }) => textOf(text))
    .filter((text) => !text.startsWith("<hook_context>")).join("");
}

/** The words before `@file` and commands were expanded. */
export function wordsOf({ displayContent, content }: RawRecord): string {
  return (textIn(displayContent) || textIn(content)).trim();
}

/** An answer as it came from a model, and no copy. */
function isAnswer({ type, model, content }: RawRecord): boolean {
  return type === "gemini" && (model !== undefined || typeof content === "string");
}

function fromCall(made: RawRecord, cwd: string): Happening[] {
  const [id, call] = [textOf(made.id), toolCall(textOf(made.name), fieldsOf(made.args), cwd)];
  const responses = blocksOf(made.result).map(({ functionResponse }) => fieldsOf(functionResponse));
  const { output, error } = fieldsOf((responses.find((response) => response.id === id) ?? responses[0])?.response);
  const text = textOf(error) || textOf(output);
  // A command that failed has the status `success` too.
  const failed = call.kind === "shell" && commandFailed(text);
  const happenings: Happening[] = [{ kind: "call", id, call }];
  if (call.kind === "skill") happenings.push({ kind: "skill", name: call.skill, by: "model" });
  if (made.status === "cancelled") happenings.push({ kind: "denial", id, by: "user" });
  else if (textOf(error).startsWith("Tool execution blocked: ")) happenings.push({ kind: "denial", id, by: "hook" });
  const isError = failed || made.status !== "success";
  return [...happenings, { kind: "result", id, text, isError }];
}

export class Chat implements Follower {
  readonly #owner: { session: string; agentId: string };
  readonly #cwd: string;
  /** `id` is the newest answer's. `calls` counts those of its calls, and `said` is set for its text, once given out. */
  readonly #state: { after: string; id: string; calls: string; said: string };

  /** The header of an archived copy has `cwd`, and its prompts have `typed`. */
  constructor(readonly path: string, header: RawRecord | null, cwd: string, from?: Cursor) {
    this.#owner = ownerOf(header ?? {}, path);
    this.#cwd = textOf(header?.cwd) || cwd;
    this.#state = { after: "", id: "", calls: "0", said: "", ...from?.state };
  }

  get memory(): Omit<Cursor, "offset"> {
    return { queued: [], state: { ...this.#state } };
  }

  take(record: RawRecord): Entry[] | null {
    if (record.$set !== undefined || record.$rewindTo !== undefined || isHeader(record)) {
      // A new history ends a copy, and a resumed session starts with a prompt.
      if (this.#state.after === "copy" || fieldsOf(record.$set).sessionId !== undefined) this.#state.after = "";
      return [];
    }
    if (typeof record.type !== "string" || typeof record.id !== "string") return null;
    const stamp = { uuid: record.id, time: textOf(record.timestamp), cwd: this.#cwd, promptId: "" };
    return this.#fromMessage(record).map((happening) => ({ ...stamp, ...this.#owner, ...happening }));
  }

  #fromMessage(message: RawRecord): Happening[] {
    if (isAnswer(message)) return this.#fromAnswer(message);
    const text = textIn(message.content).trim();
    if (this.#state.after === "copy") return [];
    if (message.type === "user") return this.#fromUser(message, text);
    if (message.type === "warning" && text.startsWith(STOP_REFUSED)) this.#state.after = "refusal";
    if (message.type === "info" && text === "Request cancelled.") return [{ kind: "interrupt" }];
    return message.type === "error" && text.startsWith("[API Error")
      ? [{ kind: "api-error", error: "unknown", text }]
      : [];
  }

  #fromAnswer(message: RawRecord): Happening[] {
    const state = this.#state;
    if (state.id !== message.id) Object.assign(state, { id: message.id, calls: "0", said: "" });
    const [text, calls] = [textIn(message.content), blocksOf(message.toolCalls)];
    const happenings: Happening[] = text.trim() && !state.said ? [{ kind: "text", text }] : [];
    const fresh = calls.slice(Number(state.calls));
    Object.assign(state, {
      after: calls.length > 0 ? "" : "answer",
      calls: `${calls.length}`,
      said: text.trim() && "yes",
    });
    return [...happenings, ...fresh.flatMap((call) => fromCall(call, this.#cwd))];
  }

  #fromUser(message: RawRecord, text: string): Happening[] {
    const { after } = this.#state;
    this.#state.after = HISTORY_START.test(text) ? "copy" : "";
    if (this.#state.after === "copy") {
      if (!text.includes("<state_snapshot>")) return [];
      return [{ kind: "compaction" }, { kind: "machine", source: "notice", text }];
    }
    if (blocksOf(message.content).some((part) => "functionResponse" in part)) return [];
    if (text.startsWith(OWN_COMMAND)) return [{ kind: "machine", source: "command", text }];
    const [words, { session, agentId }] = [wordsOf(message), this.#owner];
    // The `displayContent` of a refused stop's reason is the request before it, so there the content alone tells.
    const typed = after === "refusal"
      ? words === text && this.#wasTyped(message, session, text)
      : this.#wasTyped(message, session, words);
    if (!typed && isClientText(text)) return [{ kind: "machine", source: "notice", text }];
    // A headless run records no warning. It has one prompt, so whatever follows an answer is a hook's reason.
    if (!typed && after !== "") return [{ kind: "machine", source: "hook", text }];
    const command = words !== text && /^\/([\w:.-]+)(?:\s|$)/.exec(words)?.[1];
    const author = agentId ? "agent" : typed ? "human" : "print";
    const prompt: Happening = { kind: "prompt", author, channel: command ? "command" : "typed", text: words };
    return command ? [prompt, { kind: "skill", name: command, by: "user" }] : [prompt];
  }

  #wasTyped({ typed, timestamp }: RawRecord, session: string, words: string): boolean {
    return typed === true || wasTyped(this.path, session, words, textOf(timestamp));
  }
}

export function entriesBackwards(lines: Iterable<Uint8Array>, path: string): Generator<Entry> {
  const [header, cwd] = [firstRecord(path), projectRootOf(path)];
  const startsAnswer = (record: RawRecord, next: RawRecord): boolean => record.type === "user" && isAnswer(next);
  return inStretches(lines, parseLine, startsAnswer, () => new Chat(path, header, cwd));
}
