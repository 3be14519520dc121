import { Refusal } from "../base/errors.ts";
import { OWN_GATE } from "../host/claude/stage/retrieval.ts";
import type { Root } from "../base/store/root.ts";
import { caseTrustables, stageTrustables } from "./trustables.ts";
import { type Trustable, untrusted } from "../base/trust.ts";
import type { Trial } from "./trial.ts";

/** The `without` arm is the `with` arm less something, so it has no program of its own. */
function trialTrustables(trial: Trial): Trustable[] {
  return [...caseTrustables(trial.case), ...stageTrustables(trial.stages.with).filter(({ name }) => name !== OWN_GATE)];
}

/** What the user must do before the cases of earlier deletions may be replayed, or null. */
export function whyUntrusted(trials: readonly Trial[]): string | null {
  const [waiting] = trials[0] ? untrusted(trials[0].root.dir, trials.flatMap(trialTrustables)) : [];
  return waiting ? `${waiting.name}, of an earlier deletion, can run programs: read it, then run trimwrit trust` : null;
}

/** Refuses, before anything is spent, trials that would run a program that the user has not allowed. */
export function requireTrust(root: Root, trials: readonly Trial[], targets: readonly string[]): void {
  const waiting = untrusted(root.dir, trials.flatMap(trialTrustables));
  if (waiting.length === 0) return;
  const list = waiting.map(({ name, why }) => `\n  ${name}: ${why}`).join("");
  throw new Refusal(
    `these can run programs on this machine, and are not trusted as they are now:${list}\n` +
      `Read them, then run in your own terminal: trimwrit trust --target ${targets.join(",")}`,
  );
}
