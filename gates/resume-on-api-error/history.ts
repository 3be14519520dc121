import { join } from "@std/path";
import { isSystemError } from "../../core/base/errors.ts";
import type { Entry } from "../../core/host/transcript/entry.ts";
import { readBackwards } from "../../core/host/transcript/tail.ts";
import { oneLine } from "../../core/base/text.ts";
import { localStamp } from "../../core/base/time.ts";
import { homeDir, stateDir, userPath } from "../../core/base/store/paths.ts";
import type { Config } from "./gate.ts";

/** One line with no control character, which a terminal would take for a key or an order. */
export function withoutControls(text: string): string {
  return oneLine(text.replace(/\p{Cc}/gu, " "));
}

/** A line for the log of failures, with the file that it belongs in. */
export function logLine({ log }: Config, at: Date, fields: readonly string[]): { path: string; text: string } {
  const path = log ? userPath(homeDir(), log) : join(stateDir(), "api-failures.log");
  return { path, text: `${[localStamp(at), ...fields.map(withoutControls)].join("\t")}\n` };
}

const TAIL_BYTES = 4 * 1024 * 1024;

/** The session's own entries, newest first. A transcript that cannot be read has none. */
function* recent(path: string): Generator<Entry> {
  try {
    for (const entry of readBackwards(path, TAIL_BYTES)) if (!entry.agentId) yield entry;
  } catch (error) {
    if (!isSystemError(error)) throw error;
  }
}

/** The texts of the errors since the last answer, newest first, and that answer's id when the tail holds one. */
export function errorsSinceAnswer(path: string): { errors: string[]; answer: string | null } {
  const errors: string[] = [];
  // Text that ran into the output limit is no answer: counted as one, it would have such a session resumed for ever.
  let cutShort = false;
  for (const entry of recent(path)) {
    if (entry.kind === "call" || (entry.kind === "text" && !cutShort)) return { errors, answer: entry.uuid };
    if (entry.kind === "prompt") cutShort = false;
    if (entry.kind !== "api-error") continue;
    errors.push(entry.text);
    cutShort = entry.error === "max_output_tokens";
  }
  return { errors, answer: null };
}

/** Whether the user or the model has done anything since the last error. */
export function hasGoneOn(path: string): boolean {
  for (const entry of recent(path)) {
    if (entry.kind !== "machine" || entry.source === "command") return entry.kind !== "api-error";
  }
  return false;
}
