// What the `work` commands read and change.
import { join } from "@std/path";
import { Refusal } from "../base/errors.ts";
import { compareText } from "../base/text.ts";
import { projectOf } from "../base/git/project.ts";
import { appendText, readText } from "../base/store/files.ts";
import { ensureStateDir, stateDir, statOf } from "../base/store/paths.ts";
import { SessionStore } from "../base/store/session.ts";
import { advance, lockedModeMessage, maySetMode, mayTestByHand, pendingStep, planFingerprint } from "./machine.ts";
import { type Mode, type Phase, type Setter, type Step, WORK_GATE, type WorkState } from "./state.ts";
import { type TimelineKind, timelineLine, timelinePath } from "./timeline.ts";
import { agentStartedUs, callingSession } from "../host/calling_agent.ts";

/** For a session whose state has no `seen`, as when its id is mistyped. */
export const UNSEEN = "work-gate has seen no prompt in that session. Check the id, and that the gate is installed.";

export function workState(sessionId: string): WorkState {
  return new SessionStore(sessionId).read(WORK_GATE) as WorkState ?? {};
}

/** The session around this process, else the one that last had a prompt in the project of `dir`. */
export function currentSession(dir: string): string | null {
  const around = callingSession();
  if (around) return around;
  const folder = join(stateDir(), "sessions");
  const project = projectOf(dir).id;
  const sessions = [...statOf(folder) ? Deno.readDirSync(folder) : []].flatMap(({ name }) => {
    const { seen } = workState(name);
    return seen?.project === project ? [{ name, at: seen.at }] : [];
  });
  return sessions.sort((a, b) => compareText(a.at, b.at)).at(-1)?.name ?? null;
}

/** The session that was named, else the current one. */
export function chooseSession(named: string | undefined, dir: string): string {
  const session = named || currentSession(dir);
  if (session) return session;
  throw new Refusal(
    `${WORK_GATE} has seen no session in ${dir}. Name a session id, or run: trimwrit install ${WORK_GATE}`,
  );
}

/** Sets the mode, which ends every approval. Returns the new state. */
export function setMode(sessionId: string, mode: Mode): WorkState {
  const by = agentStartedUs() ? "agent" : "user";
  const log = (kind: TimelineKind, detail: string): void => {
    ensureStateDir("work");
    appendText(timelinePath(sessionId), timelineLine(sessionId, new Date().toISOString(), kind, detail));
  };
  let before: WorkState = {};
  new SessionStore(sessionId).update<WorkState>(
    WORK_GATE,
    (state = {}) => advance(before = state, { kind: "mode", mode, by }),
  );
  if (maySetMode(before, by)) log("mode", `${mode}, set by the ${by}`);
  else if (before.mode !== mode) {
    log("forged", `the agent tried to leave ${before.mode} mode for ${mode}`);
    throw new Refusal(lockedModeMessage(before.mode, mode));
  }
  return workState(sessionId);
}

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
