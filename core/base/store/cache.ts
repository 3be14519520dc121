// What every cache shares: it is stale when a source has changed, and one that cannot be read or written costs only
// time. Hooks load this, so keep its imports light.
import { dirname } from "@std/path";
import { attempt, isFixable } from "../errors.ts";
import { statOf } from "./paths.ts";

/** The files that a cache was made from, each with its stamp. */
export type Stamps = [path: string, stamp: string][];

/** Changes when the file does, and is empty when there is none. */
function fileStamp(path: string): string {
  const info = statOf(path);
  return info ? `${info.size} ${info.mtime?.getTime()}` : "";
}

/** Take them before reading the files, so that a change in between leaves the cache stale and not wrong. */
export function stampsOf(paths: readonly string[]): Stamps {
  return paths.map((path) => [path, fileStamp(path)]);
}

export function isFresh(stamps: Stamps): boolean {
  return stamps.every(([path, stamp]) => fileStamp(path) === stamp);
}

/** What `read` makes of the cache, or undefined when it throws, as it should for a missing or damaged one. */
export function readCache<T>(path: string, read: (path: string) => T): T | undefined {
  return attempt(() => read(path));
}

/** Makes the cache's folder, for the user alone, and runs `write`. A full or read-only disk is no error. */
export function writeCache(path: string, write: (path: string) => void): void {
  try {
    Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write(path);
  } catch (error) {
    if (!isFixable(error)) throw error;
  }
}
