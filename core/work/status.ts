import { readText } from "../base/store/files.ts";
import { mayTestByHand, pendingStep, planFingerprint } from "./machine.ts";
import { workState } from "./sessions.ts";
import type { Mode, Phase, Setter, Step } from "./state.ts";

export interface WorkStatus {
  session: string;
  mode: Mode | null;
  set_by: Setter | null;
  phase: Phase | null;
  /** The approved plan's path. */
  plan: string | null;
  fingerprint: string | null;
  pending: Step | null;
  manual_test: boolean;
  /** A reply that is not yet checked against the transcript. */
  heard: string | null;
}

export function workStatus(session: string): WorkStatus {
  const state = workState(session);
  const text = state.plan ? readText(state.plan.path) : null;
  return {
    session,
    mode: state.mode ?? null,
    set_by: state.setBy ?? null,
    phase: state.phase ?? null,
    plan: state.plan?.path ?? null,
    fingerprint: state.plan?.fingerprint ?? null,
    pending: pendingStep(state, text === null ? null : planFingerprint(text)),
    manual_test: mayTestByHand(state, new Date()),
    heard: state.claim?.words ?? null,
  };
}
