import { dirname } from "@std/path";
import { realPath } from "./paths.ts";

const locked = new Set<string>();

/**
 * Runs synchronous work while no other process holds the lock of `path`, which is the file `<path>.lock` beside its
 * real location. The system releases the lock when a process dies, so none is ever stale. Calls may nest.
 */
export function withLock<T>(path: string, work: () => T): T {
  const lockPath = `${realPath(path)}.lock`;
  if (locked.has(lockPath)) return work();
  Deno.mkdirSync(dirname(lockPath), { recursive: true });
  const file = Deno.openSync(lockPath, { write: true, create: true });
  try {
    file.lockSync(true);
    locked.add(lockPath);
    return work();
  } finally {
    locked.delete(lockPath);
    file.close();
  }
}
