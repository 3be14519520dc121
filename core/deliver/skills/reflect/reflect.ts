// A window of a transcript waits in a backlog, already redacted, until a reflection on it has succeeded. So it outlives
// a failed call, a killed process and the end of its session.
import { join } from "@std/path";
import * as v from "valibot";
import { readText, writeAtomic } from "../../../base/store/files.ts";
import { withLock } from "../../../base/store/lock.ts";
import { ensureStateDir } from "../../../base/store/paths.ts";
import { SessionStore } from "../../../base/store/session.ts";
import { validateJson } from "../../../base/validate.ts";
import type { TranscriptFile } from "../../../host/transcript/list.ts";
import { markOf } from "../../../host/transcript/mark.ts";
import { type Cursor, TranscriptReader } from "../../../host/transcript/read.ts";
import type { Layers } from "../layers.ts";
import { liveSkills } from "../library.ts";
import { promote } from "../promoter.ts";
import { askForIntents, type Job, NO_CALL, type Report, TIMEOUT_SECONDS } from "./ask.ts";
import { reflectionPrompt } from "./prompts.ts";
import { windowOf } from "./window.ts";

const MAX_WAITING = 5;
/** A window that the model cannot answer would otherwise spoil every later call. */
const MAX_FAILURES = 3;
const LEASE_MS = 2 * TIMEOUT_SECONDS * 1000;

const Window = v.object({
  id: v.string(),
  session: v.string(),
  text: v.string(),
  failures: v.number(),
  /** Until this time, in milliseconds, a reflection has it. */
  leased: v.number(),
});
type Window = v.InferOutput<typeof Window>;

function update([layer]: Layers, change: (waiting: Window[]) => Window[]): void {
  ensureStateDir("skills");
  const path = join(layer.state, "backlog.json");
  withLock(path, () => {
    const waiting = validateJson(v.array(Window), readText(path) ?? "[]", `${path}, which is safe to delete,`);
    writeAtomic(path, JSON.stringify(change(waiting)));
  });
}

/** Adds what the session has done since its last window. Beyond five windows, the oldest goes. */
export function enqueue(layers: Layers, { path, session }: TranscriptFile): void {
  const store = new SessionStore(session);
  // Not the session's own lock, for which its hooks would wait while a long transcript is read.
  withLock(join(ensureStateDir("skills"), "reading"), () => {
    const last = store.read("reflected") as { cursor: Cursor; mark: string } | undefined;
    const from = last && last.mark === markOf(path, last.cursor.offset) ? last.cursor : undefined;
    const reader = new TranscriptReader(path, { from });
    const window = { id: crypto.randomUUID(), session, text: windowOf(reader), failures: 0, leased: 0 };
    if (window.text !== "") update(layers, (waiting) => [...waiting, window].slice(-MAX_WAITING));
    store.update("reflected", () => ({ cursor: reader.cursor, mark: markOf(path, reader.cursor.offset) }));
  });
}

/** The oldest and the newest window that no other reflection has. Call `settle` with them afterwards. */
export function lease(layers: Layers, now: number = Date.now()): Window[] {
  let taken: Window[] = [];
  update(layers, (waiting) => {
    taken = waiting.filter(({ leased }) => leased <= now).filter((_, at, free) => at === 0 || at === free.length - 1);
    return waiting.map((window) => taken.includes(window) ? { ...window, leased: now + LEASE_MS } : window);
  });
  return taken;
}

/** `unread` is for a call that was not made or met an outage. Returns how many windows were given up. */
export function settle(layers: Layers, taken: readonly Window[], outcome: "read" | "unread" | "failed"): number {
  const kept = outcome === "read" ? [] : taken
    .map((window) => ({ ...window, leased: 0, failures: window.failures + Number(outcome === "failed") }))
    .filter(({ failures }) => failures < MAX_FAILURES);
  update(layers, (waiting) =>
    waiting.flatMap((window) => {
      const isSame = ({ id }: Window): boolean => id === window.id;
      return taken.some(isSame) ? kept.filter(isSame) : window;
    }));
  return outcome === "read" ? 0 : taken.length - kept.length;
}

/**
 * Learns, in at most one call, from what is new in the transcript and from a window that an earlier run left.
 * `abandoned` counts the windows that were given up, having failed too often.
 */
export async function reflect(
  job: Job,
  transcript: TranscriptFile | undefined,
): Promise<Report & { abandoned: number }> {
  const { layers, limits } = job;
  if (transcript) enqueue(layers, transcript);
  const windows = lease(layers);
  if (windows.length === 0) return { ...NO_CALL, abandoned: 0 };
  try {
    const prompt = reflectionPrompt(windows.map(({ text }) => text), layers, liveSkills(layers), limits);
    const { report, intents } = await askForIntents(job, prompt);
    const verdicts = promote(layers, intents, windows, limits);
    const failed = report.failure !== null && !report.failure.outage;
    const abandoned = settle(layers, windows, report.outcome === "answered" ? "read" : failed ? "failed" : "unread");
    return { ...report, verdicts, abandoned };
  } catch (error) {
    settle(layers, windows, "unread");
    throw error;
  }
}
