// Which decision a changed file belongs to.
import { DAY_MS } from "../../../base/time.ts";
import type { Changed } from "./commits.ts";
import { covers, type Decision } from "./decision.ts";
import type { Change } from "./links.ts";

/** One plan may take several commits to the same file. After this long, such a commit is other work. */
const CURRENT_MS = DAY_MS;
/** A planned file that was not touched for this long was given up. */
const OPEN_MS = 30 * DAY_MS;

/** The reason in the current plan, else in the newest plan that still waits for this file. */
export function plannedReason(
  { path, from }: Changed,
  newestFirst: readonly Decision[],
  now: Date,
): Pick<Change, "reason" | "decision"> | null {
  for (const [position, { id, at, title, files }] of newestFirst.entries()) {
    const age = now.getTime() - Date.parse(at);
    if (age > OPEN_MS) break;
    const file = files.find((planned) => planned.path === path) ??
      files.find((planned) => covers(planned.path, path) || planned.path === from);
    const current = position === 0 && age <= CURRENT_MS;
    if (file && (current || !file.committed)) return { reason: file.reason || title, decision: id };
  }
  return null;
}
