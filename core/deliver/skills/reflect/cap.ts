import { join } from "@std/path";
import { localDate } from "../../../base/time.ts";
import { withLock } from "../../../base/store/lock.ts";
import { ensureStateDir } from "../../../base/store/paths.ts";
import { raise, total } from "../counters.ts";

/**
 * Takes one of today's runs, which all projects and sessions share, and returns its number. Null when none is left.
 * A run is counted before it starts, so one that fails or is killed counts too.
 */
export function takeRun(cap: number, now: Date = new Date()): number | null {
  const folder = ensureStateDir("skills", "runs");
  const today = join(folder, localDate(now));
  return withLock(folder, () => {
    if (total(today) >= cap) return null;
    raise(today);
    return total(today);
  });
}
