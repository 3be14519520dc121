// Most of a transcript's bytes are copies of requests and other records that nobody reads. A line's first bytes tell.
import { type Parsed, parseRecord } from "../../transcript/records.ts";
import { ANSWER_OPENINGS, DENIAL_OPENINGS } from "./user_text.ts";

const HEAD_BYTES = 640;
const LARGE_BYTES = 4096;
const CLOSING_BRACE = 125;
const NEEDED = new Set(["user", "assistant", "system", "attachment", "queue-operation", "queued_command"]);

/** The type of the record or of its attachment, when only plain values come before it, so that it is not a nested one. */
const TYPE = /^\{(?:"\w+":(?:"[^"]*"|\w+),)*?(?:"attachment":\{)?"type":"([\w-]+)"/;
const OUTPUT = /"content":\[\{"tool_use_id":"[^"]*","type":"tool_result","content":/;

const SPOKEN = [...DENIAL_OPENINGS.map(([opening]) => opening), ...ANSWER_OPENINGS];

const decoder = new TextDecoder();

function isUnneeded(bytes: Uint8Array, outputs: boolean): boolean {
  const head = decoder.decode(bytes.subarray(0, HEAD_BYTES));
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
  if (bytes.at(-1) === CLOSING_BRACE && isUnneeded(bytes, outputs)) return "unneeded";
  return parseRecord(bytes);
}
