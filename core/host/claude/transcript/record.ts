import { isRecord } from "../../event.ts";
import { blocksOf, fieldsOf, headOf, parseRecord, textOf } from "../../shared/transcript/records.ts";
import type { Author, Channel, Entry, Happening, Stamp } from "../../transcript/entry.ts";
import type { Parsed, RawRecord } from "../../transcript/format.ts";
import { toolCall } from "../tools.ts";
import { ANSWER_OPENINGS, DENIAL_OPENINGS, PLAN_OPENING, readWording } from "./user_text.ts";

const HEAD_BYTES = 640;
const LARGE_BYTES = 4096;
const NEEDED = new Set(["user", "assistant", "system", "attachment", "queue-operation", "queued_command"]);

/** The type of the record or of its attachment, when only plain values come before it, so that it is not a nested one. */
const TYPE = /^\{(?:"\w+":(?:"[^"]*"|\w+),)*?(?:"attachment":\{)?"type":"([\w-]+)"/;
const OUTPUT = /"content":\[\{"tool_use_id":"[^"]*","type":"tool_result","content":/;

const SPOKEN = [...DENIAL_OPENINGS.map(([opening]) => opening), ...ANSWER_OPENINGS];

/** Most of a transcript's bytes are copies of requests and other records that nobody reads. A line's first bytes tell. */
function isUnneeded(bytes: Uint8Array, outputs: boolean): boolean {
  const head = headOf(bytes, HEAD_BYTES);
  const type = TYPE.exec(head)?.[1];
  if (type === undefined) return false;
  if (type !== "user") return !NEEDED.has(type);
  if (outputs || bytes.length < LARGE_BYTES) return false;
  const match = OUTPUT.exec(head);
  if (match === null) return false;
  const start = match.index + match[0].length + 1;
  // An opening that the head cuts short may still be a denial's or an answer's.
  return !SPOKEN.some((opening) => opening.startsWith(head.slice(start, start + opening.length)));
}

/** A line's record. With `outputs` false, a large tool result that is no denial or answer is unneeded too. */
export function parseLine(bytes: Uint8Array, outputs: boolean = true): Parsed {
  return isUnneeded(bytes, outputs) ? "unneeded" : parseRecord(bytes);
}

/** What older clients, which have no `userFeedback`, put in front of the words typed with a rejection. */
const FEEDBACK_LEAD = "the user said:\n";
/** What the client puts after them. */
const FEEDBACK_TAIL = "\n\nNote: The user's next message may contain";

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  return blocksOf(content).filter(({ type }) => type === "text").map(({ text }) => textOf(text)).join("\n");
}

export function stampOf(record: RawRecord): Stamp {
  return {
    uuid: textOf(record.uuid),
    time: textOf(record.timestamp),
    session: textOf(record.sessionId),
    cwd: textOf(record.cwd),
    promptId: textOf(record.promptId),
    agentId: record.isSidechain === true ? textOf(record.agentId) || "unknown" : "",
  };
}

function originOf(record: RawRecord): string {
  return textOf(fieldsOf(record.origin ?? fieldsOf(record.attachment).origin).kind);
}

function authorOf(record: RawRecord): Author {
  if (originOf(record) === "human") return "human";
  if (record.isSidechain === true) return "agent";
  return record.promptSource === "sdk" || textOf(record.entrypoint).startsWith("sdk") ? "print" : "human";
}

/** What a message on the user's side amounts to, given the flags of the record that carries it. */
export function fromMessage(record: RawRecord, text: string, channel: Channel): Happening[] {
  const wording = readWording(text);
  if (wording.kind === "interrupt") return [wording];
  const origin = originOf(record);
  if (origin === "task-notification") return [{ kind: "machine", source: "task", text }];
  // The agent wrote the plan that the client sends on when the user approves it. It starts a turn all the same.
  const isPlan = textOf(record.planContent) !== "" || (origin !== "human" && text.startsWith(PLAN_OPENING));
  if (isPlan) return [{ kind: "prompt", author: "agent", channel: "plan", text }];
  // The queue holds a command as it was typed.
  if (channel === "queued" && /^\/[\w:-]+$/.test(text)) return [{ kind: "machine", source: "command", text }];
  if (record.rowSource === "hook") return [{ kind: "machine", source: "hook", text }];
  const flagged = record.isMeta === true || record.isCompactSummary === true || record.promptSource === "system" ||
    (origin !== "" && origin !== "human");
  const author = authorOf(record);
  if (wording.kind === "machine") {
    // A prompt that is only an image has no words, and still starts a turn.
    return text === "" && !flagged ? [{ kind: "prompt", author, channel, text }] : [{ ...wording, text }];
  }
  if (flagged) return [{ kind: "machine", source: "notice", text }];
  if (wording.kind === "words") return [{ kind: "prompt", author, channel, text: wording.text }];
  if (!wording.isSkill && origin !== "human") return [{ kind: "machine", source: "command", text: wording.text }];
  return [
    { kind: "prompt", author, channel: "command", text: wording.text },
    { kind: "skill", name: wording.name, by: "user" },
  ];
}

function deniedBy(record: RawRecord, text: string): "user" | "hook" | "permissions" | undefined {
  if (record.toolDenialKind === "user-rejected") return "user";
  if (record.toolDenialKind) return fieldsOf(record.permissionDecision).source === "hook" ? "hook" : "permissions";
  return DENIAL_OPENINGS.find(([opening]) => text.startsWith(opening))?.[1];
}

/** What the user typed in answer to the agent's questions. The options to pick from are the agent's words. */
function fromAnswers(record: RawRecord): Happening[] {
  const { questions, answers, annotations } = fieldsOf(record.toolUseResult);
  if (!Array.isArray(questions)) return [];
  const typed = questions.filter(isRecord).flatMap(({ question, options }) => {
    // Several picks are joined by commas, and the longest label goes first since it may hold a shorter one.
    const labels = blocksOf(options).map(({ label }) => `, ${textOf(label)}, `).sort((a, b) => b.length - a.length);
    const answer = textOf(fieldsOf(answers)[textOf(question)]);
    const rest = labels.reduce((text, label) => text.replace(label, ", "), `, ${answer}, `).slice(2, -2);
    return [rest.trim(), textOf(fieldsOf(fieldsOf(annotations)[textOf(question)]).notes).trim()];
  });
  const text = [...new Set(typed)].filter(Boolean).join("\n");
  return text ? [{ kind: "prompt", author: authorOf(record), channel: "answer", text }] : [];
}

function fromResult(record: RawRecord, block: RawRecord): Happening[] {
  const [id, text, isError] = [textOf(block.tool_use_id), contentText(block.content), block.is_error === true];
  const result: Happening = { kind: "result", id, text, isError, response: record.toolUseResult };
  const by = isError ? deniedBy(record, text) : undefined;
  if (by === undefined) return [result, ...fromAnswers(record)];
  const happenings: Happening[] = [{ kind: "denial", id, by }, result];
  const lead = text.indexOf(FEEDBACK_LEAD);
  const words = readWording(
    textOf(record.userFeedback) ||
      (lead === -1 ? "" : text.slice(lead + FEEDBACK_LEAD.length).split(FEEDBACK_TAIL)[0]!),
  );
  if (by === "user" && words.kind === "words") {
    happenings.push({ kind: "prompt", author: "human", channel: "rejection", text: words.text });
  }
  return happenings;
}

function fromUser(record: RawRecord): Happening[] {
  const blocks = blocksOf(fieldsOf(record.message).content);
  const results = blocks.filter(({ type }) => type === "tool_result");
  if (results.length > 0) return results.flatMap((block) => fromResult(record, block));
  return blocks.length === 0 ? [] : fromMessage(record, contentText(blocks), "typed");
}

function fromAssistant(record: RawRecord): Happening[] {
  const { content, model } = fieldsOf(record.message);
  if (record.isApiErrorMessage === true) {
    return [{ kind: "api-error", error: textOf(record.error) || "unknown", text: contentText(content) }];
  }
  // The client's stand-in for an answer that never came.
  if (model === "<synthetic>") return [];
  return blocksOf(content).flatMap((block): Happening[] => {
    if (block.type === "text") return textOf(block.text).trim() ? [{ kind: "text", text: textOf(block.text) }] : [];
    if (block.type !== "tool_use") return [];
    // Hooks see the old name of the Agent tool under its new one.
    const call = toolCall(block.name === "Task" ? "Agent" : textOf(block.name), fieldsOf(block.input));
    const made: Happening = { kind: "call", id: textOf(block.id), call };
    return call.kind === "skill" ? [made, { kind: "skill", name: call.skill, by: "model" }] : [made];
  });
}

function fromAttachment(record: RawRecord): Happening[] {
  const { type, prompt, commandMode, isMeta } = fieldsOf(record.attachment);
  if (type !== "queued_command") return [];
  const text = contentText(prompt);
  if (commandMode === "task-notification") return [{ kind: "machine", source: "task", text }];
  return fromMessage({ ...record, isMeta }, text, "mid-turn");
}

function happeningsOf(record: RawRecord): Happening[] {
  switch (record.type) {
    case "user":
      return fromUser(record);
    case "assistant":
      return fromAssistant(record);
    case "attachment":
      return fromAttachment(record);
    default:
      return record.type === "system" && record.subtype === "compact_boundary" ? [{ kind: "compaction" }] : [];
  }
}

/** A record's entries, in order. Records of the queue have none of their own: see `PromptQueue`. */
export function entriesOf(record: RawRecord): Entry[] {
  return happeningsOf(record).map((happening) => Object.assign(stampOf(record), happening));
}

export function* entriesBackwards(lines: Iterable<Uint8Array>): Generator<Entry> {
  for (const bytes of lines) {
    const record = bytes.length === 0 ? "unneeded" : parseLine(bytes);
    if (typeof record !== "string") yield* entriesOf(record).reverse();
  }
}

export function isSubagentFile(path: string): boolean {
  return /[\\/]agent-[^\\/]*$/.test(path);
}
