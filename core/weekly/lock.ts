import { join } from "@std/path";
import { Refusal } from "../base/errors.ts";
import { localStamp } from "../base/time.ts";
import { writeAll } from "../store/files.ts";
import { ensureStateDir } from "../store/paths.ts";

/** A free lock is granted at once. With no holder on record, the wait is only a guard against a slow machine. */
const WAIT_MS = { held: 300, free: 5000 };

/**
 * Runs work as the only weekly job of this user, and refuses when there is another. The system releases the lock when
 * a process dies, so none is ever stale. Deno 1.41 cannot try a lock, so a refusal leaves a wait behind: exit after it.
 */
export async function withWeeklyLock<T>(work: () => Promise<T>): Promise<T> {
  const path = join(ensureStateDir("weekly"), "weekly.lock");
  const file = Deno.openSync(path, { write: true, create: true });
  const late = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => late.resolve(false), file.statSync().size > 0 ? WAIT_MS.held : WAIT_MS.free);
  const granted = await Promise.race([file.lock(true).then(() => true), late.promise]);
  clearTimeout(timer);
  if (!granted) {
    // Windows lets nobody else read a locked file.
    const holder = await Deno.readTextFile(path).then((text) => text && ` (${text})`, () => "");
    throw new Refusal(`another trimwrit weekly is running${holder}. Wait for it to finish.`);
  }
  try {
    file.truncateSync();
    writeAll(file, `process ${Deno.pid}, since ${localStamp()}`);
    return await work();
  } finally {
    file.truncateSync();
    file.close();
  }
}
