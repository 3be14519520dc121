// The remarks that await or have had distilling. Both logs are append-only and private.
import { join } from "@std/path";
import * as v from "valibot";
import { shortHash } from "../base/hash.ts";
import { oneLine } from "../base/text.ts";
import { utcStamp } from "../base/time.ts";
import { appendJsonl, type Damage, readJsonl } from "../base/store/jsonl.ts";
import { withLock } from "../base/store/lock.ts";
import { ensureStateDir, stateDir } from "../base/store/paths.ts";
import { isClientText } from "../host/transcript/read.ts";

const REMARKS = "remarks.jsonl";
const DISTILLED = "distilled.jsonl";

const Identified = v.object({ id: v.string() });

/** The id of these (redacted) words in the record with this uuid, which resumed and forked files keep. */
export function remarkId(uuid: string, text: string): string {
  return shortHash(`${uuid}\n${oneLine(text)}`);
}

function idsIn(file: string, onDamage: (damage: Damage) => void): Set<string> {
  return new Set(Array.from(readJsonl(join(stateDir(), file), Identified, onDamage), ({ id }) => id));
}

function appendNew(file: string, rows: readonly { id: string }[]): number {
  if (rows.length === 0) return 0;
  const path = join(ensureStateDir(), file);
  return withLock(path, () => {
    const known = idsIn(file, () => {/* Readers report it. */});
    const fresh = rows.filter(({ id }) => !known.has(id) && known.add(id));
    appendJsonl(path, fresh);
    return fresh.length;
  });
}

/** Every stored remark, in the order found, but for the client's own text that earlier versions took for one. */
export function readRemarks(onDamage: (damage: Damage) => void): Remark[] {
  const rows = readJsonl(join(stateDir(), REMARKS), Remark, onDamage);
  return [...new Map(Array.from(rows, (remark) => [remark.id, remark])).values()].filter(({ text }) =>
    !isClientText(text)
  );
}

/** What a scan stored of a session, which outlives its transcript. An import's remarks have no project, and prove nothing. */
export function scannedBySession(): Map<string, Remark[]> {
  const scanned = readRemarks(() => {/* Their other readers report it. */}).filter(({ project }) => project !== "");
  return Map.groupBy(scanned, ({ session }) => session);
}

/** Stores those whose id is new, and returns how many they are. */
export function appendRemarks(remarks: readonly Remark[]): number {
  return appendNew(REMARKS, remarks);
}

/** The remarks that have not been distilled. */
export function pendingRemarks(onDamage: (damage: Damage) => void): Remark[] {
  const done = idsIn(DISTILLED, onDamage);
  return readRemarks(onDamage).filter(({ id }) => !done.has(id));
}

export function markDistilled(ids: readonly string[]): void {
  appendNew(DISTILLED, ids.map((id) => ({ id, at: utcStamp() })));
}

/** Something that the user said which may be a correction, as `scan` stores it. Every text is redacted. */
export const Remark = v.object({
  /** The same in every channel and file that holds the remark. */
  id: v.string(),
  session: v.string(),
  /** Of the transcript's record. */
  uuid: v.string(),
  /** ISO 8601. */
  at: v.string(),
  /** The project's id. "" when an import knows only its name. */
  project: v.string(),
  project_name: v.string(),
  text: v.string(),
  score: v.number(),
  /** The names of the signals that scored. */
  signals: v.array(v.string()),
  /** What the agent had just said and done. */
  before: v.object({ text: v.string(), tools: v.array(v.string()), files: v.array(v.string()) }),
});
export type Remark = v.InferOutput<typeof Remark>;
