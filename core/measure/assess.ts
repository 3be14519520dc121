// Where a subject stands: its verdict, or else the runs that it needs next, or why no run would help.
import { type Arm, ARMS, passRate, type PerArm, type Tally } from "./counts.ts";
import type { History } from "./history.ts";
import { FIRST_LOOK, isReliable, type Plan, type Verdict } from "./plan.ts";
import { pHelps } from "./posterior.ts";
import type { Order } from "./run.ts";
import { type Subject, talliesOf } from "./subject.ts";
import { controlTrial, type Trial } from "./trial.ts";

/** Pooled runs can hide one prompt that needs the rule, so each needs this many of its own without it. */
export const RUNS_PER_PROMPT = 4;
/** A prompt with more failures than this is not run on in the hope that it reaches 80%. */
const FAILURES_PER_PROMPT = 2;
/** A case that passes this many runs with the rule inverted cannot fail. */
export const CONTROL_RUNS = 2;

export interface Assessment {
  verdict: Verdict;
  orders: Order[];
  /** Set when it is undecided and has no orders. */
  why: string | null;
}

function run(orders: Order[]): Assessment {
  return { verdict: "undecided", orders, why: null };
}

function stop(why: string): Assessment {
  return { verdict: "undecided", orders: [], why };
}

/** Gives each run to the prompt that has the fewest in that arm. */
function rotate(history: History, trials: readonly Trial[], arms: readonly Arm[]): Order[] {
  const orders: Order[] = [];
  for (const arm of arms) {
    const ordered = (trial: Trial): number =>
      orders.filter((order) => order.trial === trial && order.arm === arm).length;
    const load = (trial: Trial): number => history.tally(trial.keys[arm]).measured + ordered(trial);
    const trial = trials.reduce((least, other) => load(other) < load(least) ? other : least);
    orders.push({ trial, arm, index: history.tally(trial.keys[arm]).attempted + ordered(trial) });
  }
  return orders;
}

function hasFailed({ passes, measured }: Tally): boolean {
  return passes < measured;
}

/** A drafted case that has never failed may be unable to. Null once each has failed, by itself or in a control run. */
function askForControls(history: History, trials: readonly Trial[]): Assessment | null {
  const controls = trials
    .filter((trial) => trial.case.drafted && trial.cited.length > 0)
    .filter((trial) => !ARMS.some((arm) => hasFailed(history.tally(trial.keys[arm]))))
    .map((trial) => controlTrial(trial, trial.case.drafted!.inverted))
    .filter((control) => !hasFailed(history.tally(control.keys.without)));
  const toothless = controls.find((control) => history.tally(control.keys.without).measured >= CONTROL_RUNS);
  if (toothless) {
    return stop(`${toothless.case.name} passes even with the rule inverted, so it proves nothing: edit it`);
  }
  return controls.length > 0 ? run(controls.flatMap((control) => rotate(history, [control], ["without"]))) : null;
}

/** Null once every prompt of a pool has shown by itself that it passes without the rule. */
function askOfEachPrompt(history: History, trials: readonly Trial[]): Assessment | null {
  const short = trials.map((trial) => ({ trial, ...history.tally(trial.keys.without) }))
    .filter((tally) => tally.measured < RUNS_PER_PROMPT || !isReliable(tally));
  const weak = short.find(({ passes, measured }) => measured - passes > FAILURES_PER_PROMPT);
  if (weak) return stop(`${weak.trial.case.name} passes only ${weak.passes}/${weak.measured} without the rule`);
  return short.length > 0 ? run(short.flatMap(({ trial }) => rotate(history, [trial], ["without"]))) : null;
}

function whyNoVerdict(plan: Plan, tallies: PerArm<Tally>): string {
  if (ARMS.every((arm) => tallies[arm].measured >= plan.maxRuns)) return "at the cap";
  const failing = (passRate(tallies.without) ?? 0) < 0.8;
  const cause = pHelps(tallies) >= 0.75
    ? "the rule may help, but too little to show"
    : failing
    ? "no sign that the rule helps, yet the case fails too often to delete it"
    : "the arms are close, but not surely within the margin";
  return `out of reach in ${plan.maxRuns} runs per arm: ${cause}; --persist goes on`;
}

export function assess({ trials }: Subject, plan: Plan, history: History): Assessment {
  const tallies = talliesOf(history, trials);
  const verdict = plan.verdict(tallies);
  const arms = verdict === "undecided" ? plan.next(tallies) : [];
  // Controls come as soon as deletion is in sight, which spares a case that cannot fail its other runs.
  const inSight = arms.length > 0 && tallies.without.measured >= FIRST_LOOK && isReliable(tallies.without);
  const objection = (inSight || verdict === "inert" ? askForControls(history, trials) : null) ??
    (verdict === "inert" && trials.length > 1 ? askOfEachPrompt(history, trials) : null);
  if (objection) return objection;
  if (verdict !== "undecided") return { verdict, orders: [], why: null };
  return arms.length > 0 ? run(rotate(history, trials, arms)) : stop(whyNoVerdict(plan, tallies));
}
