import { MAX_LINE_BYTES } from "../../base/store/lines.ts";
import { statOf } from "../../base/store/paths.ts";
import type { Entry } from "./entry.ts";
import { type Activity, startsTurn, type Turn, TurnBuilder } from "./turn.ts";
import { functionsOf } from "../registry.ts";

const { entriesBackwards, isSubagentFile } = await functionsOf("transcriptLines");

const CHUNK_BYTES = 64 * 1024;
const LF = 10;

/** How far back a turn's start is looked for. */
export const MAX_TURN_BYTES = 16 * 1024 * 1024;
/** How far back a session is read. Screenshots make up most of a file this large. */
const MAX_SESSION_BYTES = 128 * 1024 * 1024;

/** The interactive client writes the final message up to about 150 ms after it has started the Stop hooks. */
const PATIENCE_MS = 500;
const POLL_MS = 15;

/** The lines that lie wholly in the last `maxBytes`, last first. */
function* linesBackwards(path: string, maxBytes: number): Generator<Uint8Array> {
  const info = statOf(path);
  if (!info?.isFile) return;
  const file = Deno.openSync(path);
  try {
    const floor = Math.max(0, info.size - maxBytes);
    let rest = new Uint8Array(0);
    for (let position = info.size; position > floor;) {
      // Reads grow with the unfinished line, so that a long one is not copied over and over.
      const length = Math.min(Math.max(CHUNK_BYTES, rest.length), position - floor);
      const buffer = new Uint8Array(length + rest.length);
      buffer.set(rest, length);
      file.seekSync(position -= length, Deno.SeekMode.Start);
      for (let filled = 0; filled < length;) filled += file.readSync(buffer.subarray(filled, length)) ?? length;
      rest = buffer;
      for (let cut; (cut = rest.lastIndexOf(LF)) !== -1; rest = rest.subarray(0, cut)) yield rest.subarray(cut + 1);
      // What is left of an oversized line fails to parse, and so is skipped.
      if (rest.length > MAX_LINE_BYTES) rest = new Uint8Array(0);
    }
    if (floor === 0) yield rest;
  } finally {
    file.close();
  }
}

/**
 * The entries in the last `maxBytes` of a transcript, newest first, read as they are asked for. Damaged lines are
 * skipped. A queued prompt appears where it was delivered, so one that only the queue recorded does not.
 */
export function* readBackwards(path: string, maxBytes: number): Generator<Entry> {
  yield* entriesBackwards(linesBackwards(path, maxBytes), path);
}

/** Older clients wrote subagents' records into the session's own file. */
function* threadBackwards(path: string, maxBytes: number = MAX_TURN_BYTES): Generator<Entry> {
  const ofSubagent = isSubagentFile(path);
  for (const entry of readBackwards(path, maxBytes)) {
    // A turn has no use for the structured copy of a result, which is half of its size.
    if (entry.kind === "result") entry.response = undefined;
    if (ofSubagent || !entry.agentId) yield entry;
  }
}

function lastTurnOf(newestFirst: Entry[]): Turn {
  const builder = new TurnBuilder();
  for (const entry of newestFirst.reverse()) builder.add(entry);
  return builder.turn;
}

function readSession(path: string): Activity {
  const session = lastTurnOf([...threadBackwards(path, MAX_SESSION_BYTES)]).session!();
  return (statOf(path)?.size ?? 0) > MAX_SESSION_BYTES ? { ...session, truncated: true } : session;
}

/** The same words from before a later call, prompt or Stop refusal are another message. */
function endsWithMessage(path: string, message: string): boolean {
  for (const entry of threadBackwards(path)) {
    if (entry.kind === "text" || entry.kind === "api-error") return entry.text.trim().endsWith(message);
    if (entry.kind === "call" || entry.kind === "result" || startsTurn(entry)) return false;
    if (entry.kind === "machine" && entry.source === "hook") return false;
  }
  return false;
}

async function catchUp(path: string, message: string): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let checked = -1; performance.now() < deadline; await new Promise((wake) => setTimeout(wake, POLL_MS))) {
    const size = statOf(path)?.size;
    if (size === undefined || (size !== checked && endsWithMessage(path, message))) return;
    checked = size;
  }
}

/**
 * The current turn, from the transcript's tail alone. Given the final message, it first waits up to half a second for
 * the transcript to hold it. A missing file is an empty turn at once.
 */
export async function readTurn(path: string, awaited: string = ""): Promise<Turn> {
  if (awaited.trim()) await catchUp(path, awaited.trim());
  const entries: Entry[] = [];
  let started = false;
  for (const entry of threadBackwards(path)) {
    if (!started || entry.kind === "text") entries.push(entry);
    if (started && entry.kind === "text") break;
    started ||= startsTurn(entry);
  }
  let session: Activity | undefined;
  const turn = { ...lastTurnOf(entries), session: () => session ??= readSession(path) };
  return !started && (statOf(path)?.size ?? 0) > MAX_TURN_BYTES ? { ...turn, truncated: true } : turn;
}
