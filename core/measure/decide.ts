// Runs each case in rounds until its counts decide, adding to the runs that history already holds.
import { addTallies, ARMS, type PerArm, perArm, type Tally } from "./counts.ts";
import { type History, historyLine } from "./history.ts";
import type { Plan, Verdict } from "./plan.ts";
import { pEquivalent, pHelps } from "./posterior.ts";
import { inArm, type Order, type Run, tallyOf } from "./run.ts";
import type { Runner } from "./runner.ts";
import type { Trial } from "./trial.ts";

/** So many unmeasured runs in a row in one arm set a case aside until the next invocation. */
const STUCK_STREAK = 6;

/** Why a case is run no further. */
export type Status = "decided-earlier" | "exhausted-earlier" | "unmeasurable" | "ran" | "budget" | "stopped";

export interface Reading {
  verdict: Verdict;
  p_helps: number;
  p_equivalent: number;
}

export interface Decision {
  trial: Trial;
  status: Status;
  /** All runs under the trial's keys, earlier invocations' too. */
  tallies: PerArm<Tally>;
  reading: Reading;
  /** This invocation's runs. */
  runs: Run[];
}

export interface Decisions {
  decisions: Decision[];
  /** Whether it stopped because nothing at all could be measured. */
  nothingMeasured: boolean;
}

interface Progress {
  trial: Trial;
  status: Status | null;
  runs: Run[];
}

function read(plan: Plan, tallies: PerArm<Tally>): Reading {
  return { verdict: plan.verdict(tallies), p_helps: pHelps(tallies), p_equivalent: pEquivalent(tallies, plan.margin) };
}

export function talliesOf(history: History, trial: Trial): PerArm<Tally> {
  return perArm((arm) => history.tally(trial.keys[arm]));
}

function isStuck(runs: readonly Run[]): boolean {
  return ARMS.some((arm) => {
    const last = inArm(runs, arm).slice(-STUCK_STREAK);
    return last.length === STUCK_STREAK && last.every((run) => run.failure && !run.failure.outage);
  });
}

/** Null while the case is open. */
function statusOf(plan: Plan, tallies: PerArm<Tally>, runs: readonly Run[]): Status | null {
  if (plan.verdict(tallies) !== "undecided") return runs.length > 0 ? "ran" : "decided-earlier";
  if (plan.next(tallies).length === 0) return runs.length > 0 ? "ran" : "exhausted-earlier";
  return isStuck(runs) || ARMS.some((arm) => tallies[arm].stuck >= plan.maxRuns) ? "unmeasurable" : null;
}

/** The most runs that deciding these trials can take. */
export function mostRuns(plan: Plan, history: History, trials: readonly Trial[]): number {
  return trials.map((trial) => talliesOf(history, trial))
    .filter((tallies) => statusOf(plan, tallies, []) === null)
    .flatMap((tallies) => ARMS.map((arm) => Math.max(0, plan.maxRuns - tallies[arm].measured)))
    .reduce((sum, runs) => sum + runs, 0);
}

/** Admits cases in name order. The first that does not fit what is left of the budget closes, with all after it. */
function admit(plan: Plan, history: History, open: readonly Progress[], left: number): Order[] {
  const orders: Order[] = [];
  let full = false;
  for (const progress of open) {
    const { trial } = progress;
    const tallies = talliesOf(history, trial);
    const arms = plan.next(tallies);
    const index = perArm((arm) => tallies[arm].attempted);
    full ||= orders.length + arms.length > left;
    if (full) progress.status = "budget";
    else orders.push(...arms.map((arm) => ({ trial, arm, index: index[arm]++ })));
  }
  return orders;
}

/** Decides the trials within `budget` runs. History is written after every round, so a killed pass resumes. */
export async function decide(
  runner: Runner,
  history: History,
  trials: readonly Trial[],
  plan: Plan,
  budget: number,
): Promise<Decisions> {
  const all = trials.map((trial): Progress => ({ trial, status: null, runs: [] }));
  let started = 0;
  let nothingMeasured = false;
  const hasResult = ({ status, runs }: Progress): boolean =>
    status === "decided-earlier" || status === "exhausted-earlier" || runs.some((run) => !run.failure);

  const keepRound = (finished: Run[]): void => {
    const byTrial = Map.groupBy(finished, (run) => run.trial);
    for (const progress of all) progress.runs.push(...byTrial.get(progress.trial) ?? []);
    nothingMeasured = finished.length > 0 && !runner.options.signal.aborted && !all.some(hasResult);
    history.append([...byTrial].map(([trial, runs]) => {
      const after = perArm((arm) => addTallies(history.tally(trial.keys[arm]), tallyOf(inArm(runs, arm))));
      return historyLine(runner, trial, runs, {
        ...read(plan, after),
        ...nothingMeasured && { stopped: "unmeasured" },
      });
    }));
  };

  while (true) {
    for (const progress of all) progress.status ??= statusOf(plan, talliesOf(history, progress.trial), progress.runs);
    if (runner.halted || nothingMeasured) break;
    const orders = admit(plan, history, all.filter(({ status }) => status === null), budget - started);
    if (orders.length === 0) break;
    started += orders.length;
    await runner.perform(orders, keepRound);
  }
  const decisions = all.map(({ trial, status, runs }): Decision => {
    const tallies = talliesOf(history, trial);
    return { trial, status: status ?? "stopped", tallies, reading: read(plan, tallies), runs };
  });
  return { decisions, nothingMeasured };
}
