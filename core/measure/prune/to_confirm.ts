import type { Ledger } from "../../rules/ledger/ledger.ts";
import type { Candidate } from "../confirm.ts";
import type { History } from "../history.ts";
import { readLatest } from "../latest.ts";
import type { Targets, Trial } from "../trial.ts";
import { whyUntrusted } from "../trust.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import { type PruneOptions, type Review, reviewRules } from "./review.ts";

export function isHandWritten({ rule }: Placed): boolean {
  return rule.origin === "adopted";
}

/** The review of what has just been measured on `model`. */
export function reviewLatest(
  ledger: Ledger,
  targets: Targets,
  history: History,
  model: string,
  spares: PruneOptions["spares"],
  named?: PruneOptions["named"],
): Review {
  const summaries = readLatest(ledger.root) ?? new Map();
  return reviewRules(ledger, targets, { results: { summaries, history, model, threshold: 1 }, spares, named });
}

/** The candidates that may be run: all of their cases are among `trials`, which were checked and are trusted. */
export function runnableCandidates(candidates: readonly Candidate[], trials: readonly Trial[]): Candidate[] {
  const keys = new Set(trials.map((trial) => trial.keys.with));
  return candidates.filter(({ subjects, earlier = [] }) =>
    subjects.every(({ trials }) => trials.every((trial) => keys.has(trial.keys.with))) &&
    whyUntrusted(earlier.flatMap(({ trials }) => trials)) === null
  );
}
