// From the verdicts of one `run --decide` to the deletions that it goes on to confirm.
import type { Ledger } from "../../rules/ledger/ledger.ts";
import type { Candidate } from "../confirm.ts";
import type { Subject } from "../subject.ts";
import type { Targets, Trial } from "../trial.ts";
import { namedIn } from "../../rules/remove/may_go.ts";
import type { Finding } from "./orphans.ts";
import { isHandWritten, type Review } from "./review.ts";
import { runnableCandidates, type Session } from "../session.ts";

/** What is being measured. */
interface Pass {
  ledger: Ledger;
  targets: Targets;
  runnable: Trial[];
  sharded: boolean;
}

/** The `confirmation` of `run --json`. */
export interface Confirmation {
  runs: number;
  confirmed: string[];
  unconfirmed: { rule: string; why: string }[];
}

/** The rules that the verdicts let go. Null in a shard, which sees too few of them. */
export function reviewPass(session: Session, pass: Pass): Review | null {
  if (pass.sharded) return null;
  // Deleting an orphan is prune's choice, and no part of what is confirmed here.
  const spares = ({ kind }: Pick<Finding, "kind">): string | null => kind === "orphan" ? "an orphan" : null;
  // Confirming deletes nothing, so it covers a file that prune will want named.
  const named = namedIn(pass.ledger.root.dir, pass.targets.files.map(({ path }) => path));
  return session.review(pass.ledger, pass.targets, { spares, named });
}

/** An unattended prune leaves hand-written rules in place, so the others are confirmed on a file that still has them. */
export function toConfirm(pass: Pass, review: Review | null): Candidate[] {
  const all = runnableCandidates(review?.candidates ?? [], pass.runnable);
  const integrated = all.filter(({ placed }) => !isHandWritten(placed));
  return integrated.length > 0 ? integrated : all;
}

/** The most runs that deciding and then confirming can take. */
export function mostRunsOf(session: Session, pass: Pass, subjects: readonly Subject[]): number {
  const candidates = (): Candidate[] => {
    session.record(subjects.map((subject) => session.stored(subject)));
    return toConfirm(pass, reviewPass(session, pass));
  };
  return session.mostRuns(pass.ledger, subjects, pass.sharded ? null : candidates);
}

export function confirmationOf(pass: Pass, review: Review | null, runs: number): Confirmation {
  const tried = new Set(toConfirm(pass, review).map(({ placed }) => placed));
  const { removals = [], kept = [] } = review ?? {};
  return {
    runs,
    confirmed: removals.filter(({ placed }) => tried.has(placed)).map(({ placed }) => placed.rule.id),
    unconfirmed: kept.filter(({ finding }) => finding.subjects && finding.placed?.rule.status !== "pinned")
      .map(({ rule, why }) => ({ rule, why })),
  };
}
