// Two rules that cover for each other both look inert, and a file may have changed since its runs. So a deletion needs
// its cases to pass on exactly the files that it would leave.
import type { Placed } from "../rules/rule_files.ts";
import { addTallies, NO_RUNS } from "./counts.ts";
import { type History, historyLine } from "./history.ts";
import { isReliable } from "./plan.ts";
import type { Order, Run } from "./run.ts";
import type { Runner } from "./runner.ts";
import type { Subject } from "./subject.ts";
import { confirmationTrial } from "./trial.ts";

export const CONFIRMING_RUNS = 3;
/** After one failure, 4 passes in 5 still reach the 80% that a verdict asks for. */
const MOST_CONFIRMING_RUNS = 5;
/** A case that so often gives no answer on the files that would be left must not hold up the other rules for ever. */
const MOST_UNANSWERED = 6;

/** A rule that is decided inert, and the subjects that say so. */
export interface Candidate {
  placed: Placed;
  subjects: Subject[];
}

/** `confirmed`, `refuted`, or the runs that are missing. */
type Standing = "confirmed" | "refuted" | Order[];

function standingOf(history: History, subject: Subject, deleting: readonly Placed[]): Standing {
  const prompts = subject.trials.map((original) => {
    const trial = confirmationTrial(original, deleting);
    // The `without` runs count too, when they were made on these very files.
    const [own, earlier] = [trial, original].map(({ keys }) => history.tally(keys.without, trial.stages.without.hash));
    const index = history.tally(trial.keys.without).attempted;
    return { trial, ...addTallies(own!, earlier!), unanswered: own!.stuck, index };
  });
  const total = prompts.reduce(addTallies, NO_RUNS);
  const failures = total.measured - total.passes;
  const needed = Math.max(failures === 0 ? CONFIRMING_RUNS : MOST_CONFIRMING_RUNS, prompts.length);
  if (total.measured >= needed && isReliable(total) && prompts.every(({ passes }) => passes > 0)) return "confirmed";
  const neverPasses = prompts.some(({ passes, measured }) => passes === 0 && measured > 1);
  if (neverPasses || (failures > 1 && !isReliable(total))) return "refuted";
  if (prompts.reduce((sum, { unanswered }) => sum + unanswered, 0) >= MOST_UNANSWERED) return "refuted";
  prompts.sort((a, b) => a.passes - b.passes);
  return Array.from({ length: Math.max(1, needed - total.measured) }, (_, turn) => {
    const prompt = prompts[turn % prompts.length]!;
    return { trial: prompt.trial, arm: "without", index: prompt.index++ };
  });
}

function isConfirmed(history: History, set: readonly Candidate[]): boolean {
  const deleting = set.map(({ placed }) => placed);
  return set.every(({ subjects }) =>
    subjects.every((subject) => standingOf(history, subject, deleting) === "confirmed")
  );
}

/** The largest set of candidates that stored runs confirm, of those that were tried and those that need no run. */
export function confirmedSet(history: History, candidates: readonly Candidate[]): Candidate[] {
  const tried = [...history.deletions].map((uids) => candidates.filter(({ placed }) => uids.includes(placed.rule.uid)));
  const known = [[...candidates], ...tried].sort((a, b) => b.length - a.length).find((set) =>
    isConfirmed(history, set)
  );
  return candidates.reduce(
    (set, next) => set.includes(next) || !isConfirmed(history, [next, ...set]) ? set : [next, ...set],
    known ?? [],
  );
}

/** Whether a candidate's case has been seen to fail, or to give no answer, once it and the confirmed rules are gone. */
export function isRefuted(history: History, candidate: Candidate, confirmed: readonly Candidate[]): boolean {
  const deleting = [candidate, ...confirmed].map(({ placed }) => placed);
  return [candidate, ...confirmed].some(({ subjects }) =>
    subjects.some((subject) => standingOf(history, subject, deleting) === "refuted")
  );
}

/** The runs that the set needs next. While a case fails without the whole set, its rule stays and the rest is tried. */
function nextOrders(history: History, set: readonly Candidate[]): { orders: Order[]; deleting: Placed[] } {
  const deleting = set.map(({ placed }) => placed);
  const subjects = new Map(set.flatMap(({ subjects }) => subjects.map((subject) => [subject.name, subject])));
  const standings = new Map([...subjects].map(([name, subject]) => [name, standingOf(history, subject, deleting)]));
  const stays = set.findLast(({ subjects }) => subjects.some(({ name }) => standings.get(name) === "refuted"));
  if (stays) return nextOrders(history, set.filter((candidate) => candidate !== stays));
  return { deleting, orders: [...standings.values()].flatMap((standing) => Array.isArray(standing) ? standing : []) };
}

/** The most runs that a call sets aside for confirming the deletion of so many subjects' rules. */
export function mostConfirmingRuns(subjects: number): number {
  return 2 * MOST_CONFIRMING_RUNS * subjects;
}

export function needsConfirming(history: History, candidates: readonly Candidate[]): boolean {
  return nextOrders(history, candidates).orders.length > 0;
}

/** Makes the runs that confirm as many of the candidates as can go together, and returns them. */
export async function confirm(runner: Runner, history: History, candidates: readonly Candidate[]): Promise<Run[]> {
  const made: Run[] = [];
  // An outage or the budget ends it with a round of no runs. Any other round brings a subject nearer its standing.
  for (let ran = true; ran;) {
    const { orders, deleting } = nextOrders(history, candidates);
    const extra = { deleting: deleting.map(({ rule }) => rule.uid) };
    const runs = await runner.perform(orders, (run) => history.append([historyLine(runner, run.trial, [run], extra)]));
    made.push(...runs);
    ran = runs.length > 0;
  }
  return made;
}
