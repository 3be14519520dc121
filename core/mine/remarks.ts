// The remarks that await or have had distilling. Both logs are append-only and private.
import * as v from "valibot";
import { shortHash } from "../base/hash.ts";
import { StateLog } from "../base/store/state_log.ts";
import { oneLine } from "../base/text.ts";
import { utcStamp } from "../base/time.ts";
import type { Damage } from "../base/store/jsonl.ts";
import { isClientText } from "../host/transcript/read.ts";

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

export const REMARKS = new StateLog("remarks.jsonl", Remark, "id");
const DISTILLED = new StateLog("distilled.jsonl", v.object({ id: v.string() }), "id");

/** The id of these (redacted) words in the record with this uuid, which resumed and forked files keep. */
export function remarkId(uuid: string, text: string): string {
  return shortHash(`${uuid}\n${oneLine(text)}`);
}

/** Every stored remark, in the order found, but for the client's own text that earlier versions took for one. */
export function readRemarks(damage?: Damage[]): Remark[] {
  return [...REMARKS.read(damage).values()].filter(({ text }) => !isClientText(text));
}

/** The remarks that have not been distilled. */
export function pendingRemarks(damage?: Damage[]): Remark[] {
  const done = DISTILLED.read(damage);
  return readRemarks(damage).filter(({ id }) => !done.has(id));
}

export function markDistilled(remarks: readonly Remark[]): void {
  DISTILLED.appendNew(remarks.map(({ id }) => ({ id, at: utcStamp() })));
}
