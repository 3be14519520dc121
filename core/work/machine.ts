// The workflow as a pure function. Inputs carry their own preconditions, so that one that a parallel hook has
// overtaken changes nothing.
import type { Claim, Grant, Mode, Phase, Setter, Step, WorkState } from "./state.ts";
import { plainText } from "../base/text.ts";
import { fingerprint } from "../base/store/session.ts";

export type Input =
  | { kind: "mode"; mode: Mode; by: Setter }
  | { kind: "replied"; claim: Claim }
  /** `proof` names the transcript record that holds the user's words. Null drops the claim. */
  | { kind: "settled"; at: string; proof: string | null }
  /** Every file of the plan with this fingerprint is committed. */
  | { kind: "committed"; fingerprint: string }
  | { kind: "refused"; check: string };

const MANUAL_TEST_MS = 30 * 60_000;

/** Whether only the user can end the current mode. */
export function isModeLocked({ mode }: WorkState): boolean {
  return mode === "work" || mode === "debug";
}

export function maySetMode(state: WorkState, by: Setter): boolean {
  return by === "user" || !(isModeLocked(state) || (by === "routing" && state.setBy === "user"));
}

/** What an approval would open, given the fingerprint of the plan as it is now. */
export function pendingStep({ phase, plan }: WorkState, fingerprint: string | null): Step | null {
  if (phase === undefined) return null;
  if (phase === "planning") return "plan";
  if (plan?.fingerprint !== fingerprint) return "drift";
  return phase === "testing" ? "tests" : null;
}

/** The phase once the pending step is approved. */
export function phaseAfter({ phase }: WorkState, step: Step): Phase {
  return ({ plan: "testing", tests: "implementation", drift: phase! } as const)[step];
}

export function mayTestByHand({ manualTestAt }: WorkState, now: Date): boolean {
  return manualTestAt !== undefined && now.getTime() - Date.parse(manualTestAt) < MANUAL_TEST_MS;
}

function enter({ spent, seen, replayed }: WorkState, mode: Mode, setBy: Setter | undefined): WorkState {
  return { spent, seen, replayed, mode, setBy, ...mode === "work" && { phase: "planning" } };
}

function granted(state: WorkState, grant: Grant, at: string): WorkState {
  switch (grant.kind) {
    case "mode":
      return enter(state, grant.mode, "user");
    case "manual test":
      return state.phase ? { ...state, manualTestAt: at } : state;
    case "replan":
      return state.phase === "implementation"
        ? { ...enter(state, "work", state.setBy), notes: { tests: state.notes?.tests } }
        : state;
    case "approval":
      if (pendingStep(state, grant.plan.fingerprint) !== grant.step) return state;
      return { ...state, phase: phaseAfter(state, grant.step), plan: grant.plan, refusals: undefined };
  }
}

export function advance(state: WorkState, input: Input): WorkState {
  switch (input.kind) {
    case "mode":
      return maySetMode(state, input.by) ? enter(state, input.mode, input.by) : state;
    case "replied":
      return { ...state, claim: input.claim };
    case "settled": {
      const { claim, ...rest } = state;
      if (claim?.at !== input.at) return state;
      if (input.proof === null || input.proof === state.spent) return rest;
      return granted({ ...rest, spent: input.proof }, claim.grant, claim.at);
    }
    case "committed":
      return state.phase === "implementation" && state.plan?.fingerprint === input.fingerprint
        ? enter(state, "work", state.setBy)
        : state;
    case "refused":
      return { ...state, refusals: { ...state.refusals, [input.check]: (state.refusals?.[input.check] ?? 0) + 1 } };
  }
}

/** Tells one plan from another. Ticked boxes, line ends and trailing spaces are no change. */
export function planFingerprint(text: string): string {
  const lines = plainText(text).split("\n").map((line) =>
    line.trimEnd().replace(/^(\s*(?:[-*+]|\d+[.)])\s+)\[x\]/i, "$1[ ]")
  );
  return fingerprint(lines.join("\n").trim());
}

export function lockedModeMessage(mode: Mode | undefined, wanted: string): string {
  return `only the user can leave ${mode} mode. They can reply "mode ${wanted}", or run this in a terminal of their own.`;
}
