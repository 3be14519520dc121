// Runs each subject in rounds until its counts decide, adding to the runs that history already holds.
import { assess, type Assessment, CONTROL_RUNS, RUNS_PER_PROMPT } from "./assess.ts";
import { addTallies, ARMS, type PerArm, perArm, type Tally, unanswered } from "./counts.ts";
import type { History } from "./history.ts";
import type { Plan, Verdict } from "./plan.ts";
import { pEquivalent, pHelps } from "./posterior.ts";
import { inArm, type Order, type Run, tallyOf } from "./run.ts";
import type { Runner } from "./runner.ts";
import { type Subject, talliesOf } from "./subject.ts";
import { historyLine, readingFields } from "./records.ts";

/** So many unmeasured runs in a row in one arm set a subject aside until the next invocation. */
export const STUCK_STREAK = 6;

/** Why a subject is run no further. */
type Status = "decided-earlier" | "exhausted-earlier" | "unmeasurable" | "ran" | "budget" | "stopped";

interface Reading {
  verdict: Verdict;
  p_helps: number;
  p_equivalent: number;
}

export interface Decision {
  subject: Subject;
  status: Status;
  /** All of its runs, earlier invocations' too. */
  tallies: PerArm<Tally>;
  reading: Reading;
  /** Why no further run would bring a verdict. */
  why: string | null;
  /** This invocation's runs. */
  runs: Run[];
}

export interface Decisions {
  decisions: Decision[];
  /** Whether it stopped because nothing at all could be measured. */
  nothingMeasured: boolean;
}

interface Progress extends Assessment {
  subject: Subject;
  /** Null while it is open. */
  status: Status | null;
  runs: Run[];
}

function read(verdict: Verdict, tallies: PerArm<Tally>, margin: number): Reading {
  return { verdict, p_helps: pHelps(tallies), p_equivalent: pEquivalent(tallies, margin) };
}

function isStuck(runs: readonly Run[]): boolean {
  return ARMS.some((arm) => {
    const last = inArm(runs, arm).slice(-STUCK_STREAK);
    return last.length === STUCK_STREAK && last.every((run) => run.failure && !run.failure.outage);
  });
}

function progressOf(subject: Subject, plan: Plan, history: History, runs: Run[] = []): Progress {
  const assessment = assess(subject, plan, history);
  const tallies = talliesOf(history, subject.trials);
  const earlier = assessment.verdict === "undecided" ? "exhausted-earlier" : "decided-earlier";
  const stuck = isStuck(runs) || ARMS.some((arm) => tallies[arm].stuck >= plan.maxRuns);
  const status = assessment.orders.length === 0 ? runs.length > 0 ? "ran" : earlier : stuck ? "unmeasurable" : null;
  return { ...assessment, subject, status, runs };
}

export function isOpen(subject: Subject, plan: Plan, history: History): boolean {
  return progressOf(subject, plan, history).status === null;
}

function conclude(progress: Progress, plan: Plan, history: History, cutShort: Status): Decision {
  const { subject, status, verdict, why, runs } = progress;
  const tallies = talliesOf(history, subject.trials);
  return { subject, status: status ?? cutShort, tallies, reading: read(verdict, tallies, plan.margin), why, runs };
}

/** Where stored runs leave a subject, with none added. */
export function decisionOf(subject: Subject, plan: Plan, history: History): Decision {
  return conclude(progressOf(subject, plan, history), plan, history, "budget");
}

/** The most runs that deciding these subjects can take, with one more round for runs that give no answer. */
export function mostRuns(plan: Plan, history: History, subjects: readonly Subject[]): number {
  return subjects.filter((subject) => isOpen(subject, plan, history)).reduce((sum, { trials }) => {
    const tallies = talliesOf(history, trials);
    const toCap = ARMS.map((arm) => Math.max(0, plan.maxRuns - tallies[arm].measured));
    const checks = trials.filter((trial) => trials.length > 1 || trial.case.drafted).length;
    return sum + toCap[0]! + toCap[1]! + checks * (CONTROL_RUNS + RUNS_PER_PROMPT) + STUCK_STREAK;
  }, 0);
}

/** Whole rounds, in name order. The first subject that does not fit waits for the next call, with all after it. */
function admitInOrder(open: readonly Progress[], left: number): Order[] {
  const orders: Order[] = [];
  let full = false;
  for (const progress of open) {
    full ||= orders.length + progress.orders.length > left;
    if (full) progress.status = "budget";
    else orders.push(...progress.orders);
  }
  return orders;
}

/** The subjects with the fewest expected runs per verdict, as many as what is left can be expected to finish. */
function admitNearest(open: readonly Progress[], left: number, plan: Plan, history: History): Order[] {
  const ranked = open.map(({ subject, orders }) => {
    const tallies = talliesOf(history, subject.trials);
    const outlook = plan.outlook!(tallies);
    const runs = Math.max(outlook.runs, orders.length);
    // Without this, a case that gives no answer would be first in line, and end the pass, call after call.
    const wasted = unanswered(addTallies(tallies.with, tallies.without));
    return { orders, runs, price: (runs + wasted) / Math.max(outlook.chance, 1e-6) };
  }).sort((a, b) => a.price - b.price);
  let promised = 0;
  return ranked.filter(({ runs }, rank) => (promised += runs) <= left || rank === 0).flatMap(({ orders }) => orders);
}

/**
 * Decides the subjects, leaving `reserve` runs of the runner's budget. What a round holds depends on the counts alone,
 * never on `--jobs`. Each run is stored as it ends, so a killed pass resumes.
 */
export async function decide(
  runner: Runner,
  history: History,
  subjects: readonly Subject[],
  plan: Plan,
  reserve: number = 0,
  clientModel: string | null = null,
): Promise<Decisions> {
  let all = subjects.map((subject) => progressOf(subject, plan, history));
  let nothingMeasured = false;
  let hasResult = all.some(({ status }) => status === "decided-earlier" || status === "exhausted-earlier");
  const subjectOf = new Map(subjects.flatMap((subject) => subject.trials.map((trial) => [trial.case, subject])));

  const store = (run: Run): void => {
    const subject = subjectOf.get(run.trial.case)!;
    const before = talliesOf(history, subject.trials);
    const after = perArm((arm) => addTallies(before[arm], tallyOf(inArm([run], arm))));
    const basis = readingFields(run.trial, subject, plan, clientModel);
    hasResult ||= !run.failure;
    history.append([historyLine(runner, run.trial, [run], {
      ...!run.trial.role && { ...read(plan.verdict(after), after, plan.margin), ...basis },
      // Until something has been measured, a run with no answer may not be its case's doing.
      ...!hasResult && { stopped: "unmeasured" },
    })]);
  };

  while (!nothingMeasured) {
    const open = all.filter(({ status }) => status === null);
    const left = open.length === 0 ? 0 : runner.left - reserve;
    if (left <= 0) break;
    const orders = plan.outlook ? admitNearest(open, left, plan, history).slice(0, left) : admitInOrder(open, left);
    const fresh = Map.groupBy(await runner.perform(orders, store), (run) => subjectOf.get(run.trial.case));
    all = all.map((old) => {
      const runs = fresh.get(old.subject);
      return runs ? progressOf(old.subject, plan, history, [...old.runs, ...runs]) : old;
    });
    const tried = all.reduce((sum, { runs }) => sum + runs.length, 0);
    nothingMeasured = tried > 1 && !runner.options.signal.aborted && !hasResult;
  }
  const cutShort = nothingMeasured || runner.outage || runner.options.signal.aborted ? "stopped" : "budget";
  return { decisions: all.map((progress) => conclude(progress, plan, history, cutShort)), nothingMeasured };
}
