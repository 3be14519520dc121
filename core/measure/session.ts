// One measuring session, for run, trim and weekly alike: it decides subjects, confirms deletions, and stores both.
// It pays only through the runner that it is handed, and so through the spender.
import type { Root } from "../base/store/root.ts";
import type { Ledger } from "../rules/ledger/ledger.ts";
import { type Candidate, confirm, mostConfirmingRuns, needsConfirming } from "./confirm.ts";
import { decide, type Decision, decisionOf, type Decisions, isOpen, mostRuns } from "./decide.ts";
import { History, READING } from "./history.ts";
import type { Conditions } from "./keys.ts";
import { caseSummaries, updateLatest } from "./latest.ts";
import type { Plan } from "./plan.ts";
import { deletedAsInert } from "./prune/earlier.ts";
import { type PruneOptions, type Review, reviewRules } from "./prune/review.ts";
import { historyLine, readingFields, storedConditions } from "./records.ts";
import type { Run } from "./run.ts";
import type { Runner } from "./runner.ts";
import type { Subject } from "./subject.ts";
import { planOf, summariesOf } from "./summaries.ts";
import type { Targets, Trial } from "./trial.ts";
import { whyUntrusted } from "./trust.ts";

export interface SessionOptions {
  root: Root;
  conditions: Conditions;
  /** The model that the user's own client uses today. Null when that cannot be told. */
  clientModel: string | null;
  plan: Plan;
}

function equal(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export class Session {
  constructor(readonly options: SessionOptions, readonly history: History = new History(options.root)) {}

  /** Whether more runs could bring the subject to a verdict. */
  isOpen(subject: Subject): boolean {
    return isOpen(subject, this.options.plan, this.history);
  }

  /** Where stored runs leave a subject. */
  stored(subject: Subject): Decision {
    return decisionOf(subject, this.options.plan, this.history);
  }

  /** The most runs that deciding the subjects, and then confirming the `candidates` that this gives, can take. */
  mostRuns(ledger: Ledger, subjects: readonly Subject[], candidates: (() => Candidate[]) | null): number {
    const deciding = mostRuns(this.options.plan, this.history, subjects);
    const confirms = candidates && (deciding > 0 || needsConfirming(this.history, candidates()));
    return deciding + (confirms ? mostConfirmingRuns(subjects.length + deletedAsInert(ledger).length) : 0);
  }

  /** Runs the subjects toward their verdicts, leaving `reserve` runs of the budget, and records where they end. */
  async decide(runner: Runner, subjects: readonly Subject[], reserve: number = 0): Promise<Decisions> {
    const { plan, clientModel } = this.options;
    const decided = await decide(runner, this.history, subjects, plan, reserve, clientModel);
    this.record(decided.decisions);
    return decided;
  }

  /** Makes the runs that confirm as many of the candidates as can go together. */
  confirm(runner: Runner, candidates: readonly Candidate[]): Promise<Run[]> {
    return confirm(runner, this.history, candidates);
  }

  /** Makes these decisions what the history says of their cases. Runs say that themselves, so it seldom adds a line. */
  record(decisions: readonly Decision[]): void {
    const { root, plan, clientModel } = this.options;
    for (const { subject, tallies } of decisions) {
      const lines = subject.trials.filter((trial) => !this.#isRecorded(trial, subject))
        .map((trial) =>
          historyLine(null, trial, [], { ...readingFields(trial, subject, plan, clientModel), role: READING })
        );
      // With no run there is nothing to tell a teammate.
      if (tallies.with.attempted + tallies.without.attempted === 0) this.history.assume(lines);
      else this.history.append(lines);
    }
    updateLatest(root, decisions.flatMap((decision) => caseSummaries(decision, plan, clientModel)));
  }

  /** Which rules the recorded verdicts let go. It changes nothing. */
  review(ledger: Ledger, targets: Targets, options: Omit<PruneOptions, "results">): Review {
    const { history, options: { conditions: { model } } } = this;
    const results = { summaries: summariesOf(history), history, model, threshold: 1 };
    return reviewRules(ledger, targets, { ...options, results });
  }

  #isRecorded(trial: Trial, { trials }: Subject): boolean {
    const { plan, clientModel } = this.options;
    const line = this.history.reading(trial.case.name);
    if (!line?.decided || !line.conditions) return false;
    const shape = ({ name, margin, maxRuns }: Plan): unknown[] => [name, margin, maxRuns];
    return equal(line.pooled_keys ?? [line.keys], trials.map(({ keys }) => keys)) &&
      equal(shape(planOf(line)), shape(plan)) &&
      equal(line.conditions, storedConditions(trial)) &&
      (clientModel === null || line.client_model === clientModel);
  }
}

/** The candidates that may be run: all of their cases are among `trials`, which were checked and are trusted. */
export function runnableCandidates(candidates: readonly Candidate[], trials: readonly Trial[]): Candidate[] {
  const keys = new Set(trials.map((trial) => trial.keys.with));
  return candidates.filter(({ subjects, earlier = [] }) =>
    subjects.every(({ trials }) => trials.every((trial) => keys.has(trial.keys.with))) &&
    whyUntrusted(earlier.flatMap(({ trials }) => trials)) === null
  );
}
