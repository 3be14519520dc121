// The part of a transcript that the reflector reads.
import { redact } from "../../../base/redact.ts";
import { redactFully } from "../../../base/secrets.ts";
import type { Entry } from "../../../host/transcript/entry.ts";

export const MAX_WINDOW_LENGTH = 100_000;
const MAX_WORDS_LENGTH = 4000;
/** A lesson is in the command and in how its output starts and ends, so tools get less room than people. */
const MAX_TOOL_LENGTH = 1500;
const MAX_INPUT_DEPTH = 8;

/** Not JSON, whose escapes would hide a token from redaction and be copied into the evidence. */
function inputOf(input: object, depth: number = 0): string {
  if (depth === MAX_INPUT_DEPTH) return "[cut]";
  return Object.entries(input).map(([key, value]) => {
    const isList = Array.isArray(value) && value.every((item) => typeof item !== "object");
    if (isList) return value.map((item) => `${key}="${item}"`).join("\n");
    return typeof value === "object" && value !== null ? `${key}:\n${inputOf(value, depth + 1)}` : `${key}="${value}"`;
  }).join("\n");
}

/** A tool that prints JSON writes a line break as `\n`, whose letter would join the token that follows it. */
function redactAll(text: string): string {
  return redact(redactFully(redact(text).replace(/\\[nrt]/g, "$&\0")), { personal: true }).replaceAll("\0", "");
}

type Parts = [label: string, text: string, length: number];

function partsOf(entry: Entry): Parts | null {
  switch (entry.kind) {
    case "prompt":
      return [entry.author === "agent" ? "assistant" : "user", entry.text, MAX_WORDS_LENGTH];
    case "text":
      return ["assistant", entry.text, MAX_WORDS_LENGTH];
    case "call":
      return ["tool call", `${entry.call.name} ${inputOf(entry.call.input)}`, MAX_TOOL_LENGTH];
    case "result":
      return [entry.isError ? "tool error" : "tool result", entry.text, MAX_TOOL_LENGTH];
    case "interrupt":
      return ["the user interrupted", "", 0];
    default:
      return null;
  }
}

/** Text for the model under a label. It is indented, so that nothing in it can pass for a label or a closing tag. */
export function passage(label: string, text: string, length: number = Infinity): string {
  // Redaction comes first, since half a secret is not recognised.
  const clean = redactAll(text).trim();
  const cut = clean.length <= length ? clean : `${clean.slice(0, length / 2)}\n[cut]\n${clean.slice(-length / 2)}`;
  return `[${label}]\n${cut.toWellFormed().replace(/^(?=.)/gm, "  ")}\n`;
}

function newestThatFit<T>(items: Iterable<T>, lengthOf: (item: T) => number): T[] {
  const kept: T[] = [];
  let length = 0;
  for (const item of items) {
    kept.push(item);
    length += lengthOf(item);
    while (length > MAX_WINDOW_LENGTH) length -= lengthOf(kept.shift()!);
  }
  return kept;
}

function* shownParts(entries: Iterable<Entry>): Generator<Parts> {
  for (const entry of entries) {
    const parts = partsOf(entry);
    if (parts !== null) yield parts;
  }
}

/** The newest entries that fit, redacted and oldest first. Empty when nothing was said or done. */
export function windowOf(entries: Iterable<Entry>): string {
  // Redaction is slow, so it is spent only on what may fit.
  const likely = newestThatFit(
    shownParts(entries),
    ([label, text, most]) => label.length + Math.min(text.length, most),
  );
  return newestThatFit(likely.map((parts) => passage(...parts)), ({ length }) => length).join("");
}
