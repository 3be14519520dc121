import { redact } from "../../../base/redact.ts";
import { readLines } from "../../../base/store/lines.ts";
import { parseLine } from "./line.ts";

const TELLING_KEY = /pass|secret|token|key|authorization/i;

/** In `{"password": "..."}` only the key shows that the value is a secret. */
function redactField(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  const text = redact(value);
  if (!TELLING_KEY.test(key)) return text;
  const pair = `${key}: "${text}"`;
  return redact(pair) === pair ? text : "[redacted]";
}

/**
 * The records from an offset on that a reader has use for, each as one redacted line, with the offset after it.
 * Copies of requests and damaged lines are left out.
 */
export function* redactedLines(path: string, from: number): Generator<{ line: string | null; end: number }> {
  for (const { bytes, end, complete } of readLines(path, from)) {
    const record = bytes === null ? "oversized" : parseLine(bytes);
    if (typeof record !== "string") yield { line: JSON.stringify(record, redactField), end };
    else if (complete) yield { line: null, end };
  }
}
