import { join } from "@std/path";
import { appendWhole, readText, writeAtomic } from "./files.ts";
import { withLock } from "./lock.ts";
import { ensureStateDir, stateDir, statOf } from "./paths.ts";
import { attempt } from "../errors.ts";

const KEPT_DAYS = 30;
const TAIL_BYTES = 32 * 1024;

/** A short, quick fingerprint of a text, for file names and for telling events apart. It is no secret and no proof. */
export function fingerprint(text: string): string {
  let [first, second] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x01000193);
    second = Math.imul(second ^ first, 0x5bd1e995) ^ (second >>> 15);
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** What hooks remember during one conversation: one small JSON file for each owner. */
export class SessionStore {
  readonly #folder: string;

  constructor(sessionId: string) {
    this.#folder = /^[\w-]{1,80}$/.test(sessionId) ? sessionId : fingerprint(sessionId);
  }

  /** Undefined when nothing is stored, or when a crash of the machine tore the file. */
  read(owner: string): unknown {
    const text = readText(join(stateDir(), "sessions", this.#folder, `${owner}.json`));
    return attempt(() => text === null ? undefined : JSON.parse(text) ?? undefined);
  }

  /** Appends a line to a log of the session, and returns its newest lines. It is much quicker than `update`. */
  appendLine(name: string, line: string): string[] {
    const path = join(ensureStateDir("sessions", this.#folder), name);
    const file = Deno.openSync(path, { read: true, append: true, create: true });
    try {
      appendWhole(file, path, `${line}\n`);
      file.seekSync(Math.max(0, file.seekSync(0, Deno.SeekMode.End) - TAIL_BYTES), Deno.SeekMode.Start);
      const tail = new Uint8Array(TAIL_BYTES);
      return new TextDecoder().decode(tail.subarray(0, file.readSync(tail) ?? 0)).split("\n");
    } finally {
      file.close();
    }
  }

  /** Changes the newest state, with no other hook in between. */
  update<State>(owner: string, change: (state: State | undefined) => State | undefined): void {
    const folder = ensureStateDir("sessions", this.#folder);
    withLock(join(folder, "state"), () => {
      const before = this.read(owner) as State | undefined;
      const old = JSON.stringify(before ?? null);
      const text = JSON.stringify(change(before) ?? null);
      if (text !== old) writeAtomic(join(folder, `${owner}.json`), text, { durable: false });
    });
  }
}

/** Forgets the conversations that have been quiet for as long as the client keeps their transcripts. */
export function sweepSessions(now: Date): void {
  const folder = join(stateDir(), "sessions");
  if (!statOf(folder)) return;
  for (const { name } of Deno.readDirSync(folder)) {
    const age = now.getTime() - (statOf(join(folder, name))?.mtime ?? now).getTime();
    if (age > KEPT_DAYS * 86_400_000) Deno.removeSync(join(folder, name), { recursive: true });
  }
}
