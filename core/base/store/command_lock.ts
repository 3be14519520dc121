// Locks that are held for a whole command, and that refuse a second one rather than make it wait.
import { join } from "@std/path";
import { namingFile, Refusal, unlessLate } from "../errors.ts";
import { shortHash } from "../hash.ts";
import { localStamp } from "../time.ts";
import { writeAll } from "./files.ts";
import { ensureStateDir } from "./paths.ts";

/** A free lock is granted at once. With no holder on record, the wait is only a guard against a slow machine. */
const WAIT_MS = { taken: 300, free: 5000 };

interface Claim {
  /** What is claimed. */
  key: string;
  /** What to say of whoever has it, such as `another trimwrit weekly is running`. */
  busy: string;
  /** Lets in others that say so too. */
  shared?: boolean;
}

function recordHolder(file: Deno.FsFile, path: string): void {
  try {
    file.truncateSync();
    writeAll(file, `process ${Deno.pid}, since ${localStamp()}`);
  } catch (error) {
    throw namingFile(error, path);
  }
}

/**
 * Runs work as the only holder of the claim, and refuses when there is another. The system releases the lock when a
 * process dies, so none is ever stale. Deno 1.41 cannot try a lock, so a refusal leaves a wait behind: end by exiting.
 */
export async function alone<T>({ key, busy, shared = false }: Claim, work: () => Promise<T>): Promise<T> {
  const path = join(ensureStateDir("locks"), `${shortHash(key)}.lock`);
  const file = Deno.openSync(path, { write: true, create: true });
  const waitMs = file.statSync().size > 0 ? WAIT_MS.taken : WAIT_MS.free;
  const locking = file.lock(!shared).then(() => true);
  if (!await unlessLate(locking, waitMs)) {
    locking.then(() => file.close(), () => file.close());
    // Windows lets nobody else read a locked file.
    const holder = await Deno.readTextFile(path).then((text) => text && ` (${text})`, () => "");
    throw new Refusal(`${busy}${holder}. Wait for it to finish.`);
  }
  try {
    if (!shared) recordHolder(file, path);
    return await work();
  } finally {
    if (!shared) file.truncateSync();
    file.close();
  }
}
