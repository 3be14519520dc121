import { join } from "@std/path";
import type { Damage } from "../../base/store/jsonl.ts";
import { count } from "../../base/text.ts";
import { listTranscripts } from "../../host/transcript/list.ts";
import { citedSessions } from "../../mine/archive.ts";
import { pendingRemarks } from "../../mine/remarks.ts";
import { BOOKMARKS } from "../../mine/scan/bookmarks.ts";
import { ARCHIVE_FOLDER, SessionIndex } from "../../mine/sessions.ts";
import { stateDir, statOf } from "../../base/store/paths.ts";
import { type Diagnosis, ok, orOk, warning } from "./check.ts";
import type { Settings } from "../../host/settings.ts";
import { DAY_MS } from "../../base/time.ts";

const NOTICE_DAYS = 7;

/** Two rounds of the weekly job. */
const STALE_DAYS = 14;

/** How long the oldest possible correction has waited to be distilled. */
export function checkBacklog(now: Date): Diagnosis[] {
  const damage: Damage[] = [];
  const pending = pendingRemarks(damage);
  const oldest = pending.reduce((least, { at }) => Math.min(least, Date.parse(at) || least), Number(now));
  const days = Math.floor((Number(now) - oldest) / DAY_MS);
  const detail = pending.length === 0
    ? "nothing waits to be distilled"
    : `${count(pending.length, "possible correction")} to distill, the oldest for ${count(days, "day")}`;
  const findings = [days > STALE_DAYS ? warning(detail, "Run trimwrit mine distill.") : ok(detail)];
  if (damage.length === 0) return findings;
  return [...findings, warning(`${count(damage.length, "damaged line")} skipped`, "trimwrit mine status names them.")];
}

/** The transcripts that the client is about to delete, and what mining would lose with them. */
export function checkTranscripts({ keptDays: kept }: Settings, now: Date): Diagnosis[] {
  const all = listTranscripts();
  const expiring = all.filter(({ modified }) => Number(now) - modified > (kept - NOTICE_DAYS) * DAY_MS);
  const soon = `due to expire within ${NOTICE_DAYS} days`;
  const summary = `${count(all.length, "transcript")}, kept for ${count(kept, "day")}, ${expiring.length} ${soon}`;
  if (expiring.length === 0) return [ok(summary)];

  const [bookmarks, index] = [BOOKMARKS.read(), new SessionIndex()];
  const cited = new Set(citedSessions().flatMap((prefix) => index.matching(prefix)).map(({ session }) => session));
  const isArchived = (session: string): boolean =>
    statOf(join(stateDir(), ARCHIVE_FOLDER, `${session}.jsonl`)) !== null;
  // Whoever has never scanned is not mining, and loses nothing.
  const unscanned = expiring.filter(({ path }) => bookmarks.size > 0 && !bookmarks.has(path));
  const unarchived = expiring.filter(({ session }) => cited.has(session) && !isArchived(session));
  const atRisk = ({ length }: readonly unknown[], state: string, command: string): Diagnosis[] =>
    length === 0 ? [] : [warning(`${count(length, "transcript")} ${soon}, ${state}`, `Run trimwrit mine ${command}.`)];
  return orOk(
    [...atRisk(unscanned, "never scanned", "scan"), ...atRisk(unarchived, "quoted and not archived", "archive")],
    summary,
  );
}
