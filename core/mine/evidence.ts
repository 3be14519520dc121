// The user's own words behind each rule, and against it. They stay private, whichever store the rule is in.
import * as v from "valibot";
import type { Damage } from "../base/store/jsonl.ts";
import { StateLog } from "../base/store/state_log.ts";

const Evidence = v.object({
  /** Derived from the rule, the relation and the remark, so that the same words are never counted twice. */
  uid: v.string(),
  /** The rule's uid. */
  rule: v.string(),
  /** The words gave rise to the rule, repeat it while it was in force, or ask for its opposite. */
  relation: v.picklist(["origin", "violation", "conflict"]),
  /** Redacted. */
  quote: v.string(),
  /** When they were said, in ISO 8601. An import may have only the date. */
  at: v.string(),
  /** An import may have only its first characters. */
  session: v.string(),
  /** Of the transcript's record, when it is known. */
  uuid: v.optional(v.string(), ""),
  /** The project's id, or the name that an import had. */
  project: v.optional(v.string(), ""),
});
export type Evidence = v.InferOutput<typeof Evidence>;

/** Its writers hold the private root's lock, under which its rules are written too. */
export const EVIDENCE = new StateLog("evidence.jsonl", Evidence, "uid");

export function readEvidence(damage?: Damage[]): Evidence[] {
  return [...EVIDENCE.read(damage).values()];
}
