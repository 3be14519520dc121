// Two rules that cover for each other both look inert, and a file may have changed since its runs. So a deletion needs
// its cases, and those of earlier deletions, to pass on exactly the files that it would leave.
import { sumOf } from "@std/collections/sum-of";
import type { Placed } from "../rules/files/rule_files.ts";
import { addTallies, failuresIn, NO_RUNS, type Tally } from "./counts.ts";
import type { History } from "./history.ts";
import { isReliable } from "./plan.ts";
import { type Order, type Run, runCases } from "./run.ts";
import type { Session } from "./session.ts";
import { findNeeded } from "./shared/confirmation.ts";
import type { Subject } from "./subject.ts";
import { confirmationTrial, type Trial } from "./trial.ts";
import { whyUntrusted } from "./trust.ts";

export const CONFIRMING_RUNS = 3;
/** After one failure, 4 passes in 5 still reach the 80% that a verdict asks for. */
const MOST_CONFIRMING_RUNS = 5;
/** A case that so often gives no answer on the files that would be left must not hold up the other rules for ever. */
const MOST_UNANSWERED = 6;

/** A rule that is decided inert, and the subjects that say so. */
export interface Candidate {
  placed: Placed;
  subjects: Subject[];
  /** The cases of the rules that were deleted before, for which this one may have been covering. */
  earlier: Subject[];
}

/** `confirmed`, `refuted`, or the runs that are missing. */
type Outcome = "confirmed" | "refuted" | Order[];

/** A prompt's runs on the files that deleting these rules would leave. */
function runsOn(
  history: History,
  original: Trial,
  deleting: readonly Placed[],
): Tally & { trial: Trial; unanswered: number; index: number } {
  const trial = confirmationTrial(original, deleting);
  // The `without` runs count too, when they were made on these very files.
  const own = history.tally(trial.keys.without, trial.stages.without.hash);
  const earlier = history.tally(original.keys.without, trial.stages.without.hash);
  const index = history.tally(trial.keys.without).attempted;
  return { trial, ...addTallies(own, earlier), unanswered: own.stuck, index };
}

function outcomeOf(history: History, subject: Subject, deleting: readonly Placed[]): Outcome {
  const prompts = subject.trials.map((trial) => runsOn(history, trial, deleting));
  const total = prompts.reduce(addTallies, NO_RUNS);
  const failures = failuresIn(total);
  const needed = Math.max(failures === 0 ? CONFIRMING_RUNS : MOST_CONFIRMING_RUNS, prompts.length);
  if (total.measured >= needed && isReliable(total) && prompts.every(({ passes }) => passes > 0)) return "confirmed";
  const neverPasses = prompts.some(({ passes, measured }) => passes === 0 && measured > 1);
  if (neverPasses || (failures > 1 && !isReliable(total))) return "refuted";
  if (sumOf(prompts, ({ unanswered }) => unanswered) >= MOST_UNANSWERED) return "refuted";
  prompts.sort((a, b) => a.passes - b.passes);
  return Array.from({ length: Math.max(1, needed - total.measured) }, (_, turn) => {
    const prompt = prompts[turn % prompts.length]!;
    return { trial: prompt.trial, arm: "without", index: prompt.index++ };
  });
}

/** The case of an earlier deletion objects only to what this one changes: not when it fails on today's files too. */
function earlierOutcome(history: History, subject: Subject, deleting: readonly Placed[]): Outcome {
  const isUntouched = (trial: Trial): boolean =>
    confirmationTrial(trial, deleting).stages.without.visibleHash === trial.stages.with.visibleHash;
  if (subject.trials.every(isUntouched)) return "confirmed";
  const after = outcomeOf(history, subject, deleting);
  if (after !== "refuted") return after;
  const before = outcomeOf(history, subject, []);
  if (Array.isArray(before)) return before;
  // A prompt that failed already must not excuse another that fails only now, and no answer excuses nothing.
  const failsToday = (trial: Trial): boolean => failuresIn(runsOn(history, trial, [])) > 0;
  const failsAfter = (trial: Trial): boolean => {
    const { passes, measured } = runsOn(history, trial, deleting);
    return passes < measured || measured === 0;
  };
  return before === "refuted" && subject.trials.filter(failsAfter).every(failsToday) ? "confirmed" : "refuted";
}

function earlierOf(set: readonly Candidate[]): Subject[] {
  return [...new Set(set.flatMap(({ earlier }) => earlier))];
}

function placedOf(set: readonly Candidate[]): Placed[] {
  return set.map(({ placed }) => placed);
}

function isConfirmed(history: History, set: readonly Candidate[]): boolean {
  const deleting = placedOf(set);
  return set.every(({ subjects }) =>
    subjects.every((subject) => outcomeOf(history, subject, deleting) === "confirmed")
  ) && earlierOf(set).every((subject) => earlierOutcome(history, subject, deleting) === "confirmed");
}

function triedSets(history: History, candidates: readonly Candidate[]): Candidate[][] {
  return [...history.deletions].map((uids) => candidates.filter(({ placed }) => uids.includes(placed.rule.uid)));
}

/** The earlier deletion whose cases have been seen to fail once the candidate is gone, alone or with confirmed rules. */
export function coversFor(
  history: History,
  candidate: Candidate,
  confirmed: readonly Candidate[],
): Subject | undefined {
  const sets = triedSets(history, [candidate, ...confirmed]).filter((set) => set.includes(candidate));
  return candidate.earlier.find((subject) =>
    sets.some((set) => earlierOutcome(history, subject, placedOf(set)) === "refuted")
  );
}

/** The largest set of candidates that stored runs confirm, of those that were tried and those that need no run. */
export function confirmedSet(history: History, candidates: readonly Candidate[]): Candidate[] {
  const sets = [[...candidates], ...triedSets(history, candidates)].sort((a, b) => b.length - a.length);
  const known = sets.find((set) => isConfirmed(history, set));
  return candidates.reduce(
    (set, next) => set.includes(next) || !isConfirmed(history, [next, ...set]) ? set : [next, ...set],
    known ?? [],
  );
}

/** Whether a candidate's case has been seen to fail, or to give no answer, once it and the confirmed rules are gone. */
export function isRefuted(history: History, candidate: Candidate, confirmed: readonly Candidate[]): boolean {
  const deleting = placedOf([candidate, ...confirmed]);
  return [candidate, ...confirmed].some(({ subjects }) =>
    subjects.some((subject) => outcomeOf(history, subject, deleting) === "refuted")
  );
}

/** The runs that the set needs next. While a case fails without the whole set, its rule stays and the rest is tried. */
function nextOrders(history: History, set: readonly Candidate[]): { orders: Order[]; deleting: readonly Placed[] } {
  const deleting = placedOf(set);
  const subjects = new Map(set.flatMap(({ subjects }) => subjects.map((subject) => [subject.name, subject])));
  const outcomes = new Map([...subjects].map(([name, subject]) => [name, outcomeOf(history, subject, deleting)]));
  const stays = set.findLast(({ subjects }) => subjects.some(({ name }) => outcomes.get(name) === "refuted"));
  if (stays) return nextOrders(history, set.filter((candidate) => candidate !== stays));
  const earlier = earlierOf(set).map((subject) => ({ subject, outcome: earlierOutcome(history, subject, deleting) }));
  const broken = earlier.find(({ outcome }) => outcome === "refuted")?.subject;
  if (!broken) {
    const all = [...outcomes.values(), ...earlier.map(({ outcome }) => outcome)];
    return { deleting, orders: all.flatMap((outcome) => Array.isArray(outcome) ? outcome : []) };
  }
  const needed = findNeeded(deleting, (half) => {
    const outcome = earlierOutcome(history, broken, half);
    return Array.isArray(outcome) ? { deleting: half, orders: outcome } : outcome === "confirmed";
  });
  return typeof needed === "number" ? nextOrders(history, set.toSpliced(needed, 1)) : needed;
}

/** The most runs that a call sets aside for confirming the deletion of so many subjects' rules. */
export function mostConfirmingRuns(subjects: number): number {
  return 2 * MOST_CONFIRMING_RUNS * subjects;
}

export function needsConfirming(history: History, candidates: readonly Candidate[]): boolean {
  return nextOrders(history, candidates).orders.length > 0;
}

/** Makes the runs that confirm as many of the candidates as can go together, and returns them. */
export async function confirm(session: Session, candidates: readonly Candidate[]): Promise<Run[]> {
  const made: Run[] = [];
  // An outage or the budget ends it with a round of no runs. Any other round brings a subject nearer its outcome.
  while (true) {
    const { orders, deleting } = nextOrders(session.options.history, candidates);
    const runs = await runCases(session, orders, () => ({ deleting: deleting.map(({ rule }) => rule.uid) }));
    if (runs.length === 0) return made;
    made.push(...runs);
  }
}

/** The candidates that may be run: all of their cases are among `trials`, which were checked and are trusted. */
export function runnableCandidates(candidates: readonly Candidate[], trials: readonly Trial[]): Candidate[] {
  const keys = new Set(trials.map((trial) => trial.keys.with));
  return candidates.filter(({ subjects, earlier }) =>
    subjects.every(({ trials }) => trials.every((trial) => keys.has(trial.keys.with))) &&
    whyUntrusted(earlier.flatMap(({ trials }) => trials)) === null
  );
}
