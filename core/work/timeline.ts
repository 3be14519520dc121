// A session's audit stream. Refusals are not in it: the gates' own log has those.
import { join } from "@std/path";
import { stateDir } from "../base/store/paths.ts";
import { fingerprint } from "../base/store/session.ts";

export type TimelineKind =
  | "mode"
  | "approval"
  | "replan"
  | "manual test"
  | "landed"
  /** A reply of the user's that opened nothing. */
  | "ignored"
  /** An attempt to approve, or to leave a mode, that was not the user's. */
  | "forged"
  | "override"
  | "citation"
  | "evidence"
  | "finding";

export function timelinePath(sessionId: string): string {
  return join(stateDir(), "work", `${fingerprint(sessionId)}.jsonl`);
}

/** Readers drop a repeated line, so parallel hooks may both report one event. */
export function timelineLine(session: string, at: string, kind: TimelineKind, detail: string): string {
  return `${JSON.stringify({ at, session, kind, detail })}\n`;
}
