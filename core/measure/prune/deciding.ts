// From the verdicts of one `run --decide` to the deletions that it goes on to confirm.
import type { Ledger } from "../../rules/ledger/ledger.ts";
import { type Candidate, mostConfirmingRuns, needsConfirming } from "../confirm.ts";
import { type Decision, decisionOf, mostRuns } from "../decide.ts";
import { caseSummaries } from "../decision_summary.ts";
import type { History } from "../history.ts";
import type { Conditions } from "../keys.ts";
import { updateLatest } from "../latest.ts";
import type { Plan } from "../plan.ts";
import type { Subject } from "../subject.ts";
import type { Targets, Trial } from "../trial.ts";
import { namedIn } from "../../rules/remove/may_go.ts";
import type { Root } from "../../base/store/root.ts";
import { deletedAsInert } from "./earlier.ts";
import type { Finding } from "./orphans.ts";
import type { Review } from "./review.ts";
import { isHandWritten, reviewLatest, runnableCandidates } from "./to_confirm.ts";

/** What is being measured, and under what conditions. */
interface Pass {
  spending: { root: Root };
  conditions: Conditions;
  clientModel: string | null;
  ledger: Ledger;
  targets: Targets;
  history: History;
  runnable: Trial[];
  sharded: boolean;
}

/** The `confirmation` of `run --json`. */
export interface Confirmation {
  runs: number;
  confirmed: string[];
  unconfirmed: { rule: string; why: string }[];
}

/** Stores the verdicts, and reviews the rules that they let go. Null in a shard, which sees too few of them. */
export function recordAndReview(pass: Pass, plan: Plan, decisions: readonly Decision[]): Review | null {
  updateLatest(pass.spending.root, decisions.flatMap((decision) => caseSummaries(decision, plan, pass.clientModel)));
  if (pass.sharded) return null;
  // Deleting an orphan is prune's choice, and no part of what is confirmed here.
  const spares = ({ kind }: Finding): string | null => kind === "orphan" ? "an orphan" : null;
  // Confirming deletes nothing, so it covers a file that prune will want named.
  const named = namedIn(pass.ledger.root.dir, pass.targets.files.map(({ path }) => path));
  return reviewLatest(pass.ledger, pass.targets, pass.history, pass.conditions.model, spares, named);
}

/** An unattended prune leaves hand-written rules in place, so the others are confirmed on a file that still has them. */
export function toConfirm(pass: Pass, review: Review | null): Candidate[] {
  const all = runnableCandidates(review?.candidates ?? [], pass.runnable);
  const integrated = all.filter(({ placed }) => !isHandWritten(placed));
  return integrated.length > 0 ? integrated : all;
}

/** The most runs that deciding and then confirming can take. */
export function mostRunsOf(pass: Pass, plan: Plan, subjects: readonly Subject[]): number {
  const { history } = pass;
  const measuring = mostRuns(plan, history, subjects);
  if (pass.sharded) return measuring;
  if (measuring === 0) {
    const review = recordAndReview(pass, plan, subjects.map((subject) => decisionOf(subject, plan, history)));
    if (!needsConfirming(history, toConfirm(pass, review))) return 0;
  }
  return measuring + mostConfirmingRuns(subjects.length + deletedAsInert(pass.ledger).length);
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
