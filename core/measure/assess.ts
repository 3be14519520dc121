// The verdict on a subject, or else the runs that it needs next, or why no run would help.
import { type Arm, ARMS, failuresIn, type PerArm, type Tally } from "./counts.ts";
import type { History } from "./history.ts";
import { FIRST_LOOK, isReliable, type Plan, type Verdict } from "./plan.ts";
import { pHelps } from "./posterior.ts";
import type { Order } from "./run.ts";
import { type Subject, talliesOf } from "./subject.ts";
import { controlKey, controlTrial } from "./trial.ts";

/** Pooled runs can hide one prompt that needs the rule, so each needs this many of its own without it. */
export const RUNS_PER_PROMPT = 4;
/** A prompt with more failures than this is not run on in the hope that it reaches 80%. */
const FAILURES_PER_PROMPT = 2;
/** A case that passes this many runs with the rule inverted cannot fail. */
export const CONTROL_RUNS = 2;
/** So many unmeasured runs in a row in one arm set a subject aside until the next invocation. */
export const STUCK_STREAK = 6;

/** All that a verdict needs to know of a case. A trial gives it, and so does a line of history. */
export interface Prompt {
  name: string;
  keys: PerArm<string>;
  /** The key of its control runs, or null when it needs none. */
  control: string | null;
}

interface NeededRun {
  prompt: Prompt;
  arm: Arm;
  index: number;
  isControl?: true;
}

export interface Assessment<Needed = Order> {
  verdict: Verdict;
  orders: Needed[];
  /** Set when it is undecided and has no orders. */
  why: string | null;
}

function run(orders: NeededRun[]): Assessment<NeededRun> {
  return { verdict: "undecided", orders, why: null };
}

function stop(why: string): Assessment<NeededRun> {
  return { verdict: "undecided", orders: [], why };
}

/** Gives each run to the prompt that has the fewest in that arm. */
function rotate(history: History, prompts: readonly Prompt[], arms: readonly Arm[]): NeededRun[] {
  const orders: NeededRun[] = [];
  for (const arm of arms) {
    const ordered = (prompt: Prompt): number =>
      orders.filter((order) => order.prompt === prompt && order.arm === arm).length;
    const load = (prompt: Prompt): number => history.tally(prompt.keys[arm]).measured + ordered(prompt);
    const prompt = prompts.reduce((least, other) => load(other) < load(least) ? other : least);
    orders.push({ prompt, arm, index: history.tally(prompt.keys[arm]).attempted + ordered(prompt) });
  }
  return orders;
}

/** A drafted case that has never failed may be unable to. Null once each has failed, by itself or in a control run. */
function askForControls(history: History, prompts: readonly Prompt[]): Assessment<NeededRun> | null {
  const controls = prompts
    .filter(({ control, keys }) => control !== null && !ARMS.some((arm) => failuresIn(history.tally(keys[arm])) > 0))
    .map((prompt) => ({ prompt, ...history.tally(prompt.control!) }))
    .filter((tally) => failuresIn(tally) === 0);
  const useless = controls.find(({ measured }) => measured >= CONTROL_RUNS);
  if (useless) return stop(`${useless.prompt.name} passes even with the rule inverted, so it proves nothing: edit it`);
  if (controls.length === 0) return null;
  return run(controls.map(({ prompt, attempted }) => ({ prompt, arm: "without", index: attempted, isControl: true })));
}

/** Null once every prompt of a pool has shown by itself that it passes without the rule. */
function askOfEachPrompt(history: History, prompts: readonly Prompt[]): Assessment<NeededRun> | null {
  const short = prompts.map((prompt) => ({ prompt, ...history.tally(prompt.keys.without) }))
    .filter((tally) => tally.measured < RUNS_PER_PROMPT || !isReliable(tally));
  const weak = short.find((tally) => failuresIn(tally) > FAILURES_PER_PROMPT);
  if (weak) return stop(`${weak.prompt.name} passes only ${weak.passes}/${weak.measured} without the rule`);
  return short.length > 0 ? run(short.flatMap(({ prompt }) => rotate(history, [prompt], ["without"]))) : null;
}

function whyNoVerdict(plan: Plan, tallies: PerArm<Tally>): string {
  if (ARMS.every((arm) => tallies[arm].measured >= plan.maxRuns)) return "at the cap";
  const because = (cause: string): string =>
    `out of reach in ${plan.maxRuns} runs per arm: ${cause}; --persist goes on`;
  if (pHelps(tallies) >= 0.75) return because("the rule may help, but too little to show");
  if (isReliable(tallies.without)) return because("the arms are close, but not surely within the margin");
  return because("no sign that the rule helps, yet the case fails too often to delete it");
}

/** The one verdict: what the stored runs of these prompts decide together. */
export function verdictOn(prompts: readonly Prompt[], plan: Plan, history: History): Assessment<NeededRun> {
  const tallies = talliesOf(history, prompts);
  const verdict = plan.verdict(tallies);
  const arms = verdict === "undecided" ? plan.next(tallies) : [];
  // Controls come as soon as deletion is in sight, which spares a case that cannot fail its other runs.
  const inSight = arms.length > 0 && tallies.without.measured >= FIRST_LOOK && isReliable(tallies.without);
  const objection = (inSight || verdict === "inert" ? askForControls(history, prompts) : null) ??
    (verdict === "inert" && prompts.length > 1 ? askOfEachPrompt(history, prompts) : null);
  if (objection) return objection;
  if (verdict !== "undecided") return { verdict, orders: [], why: null };
  return arms.length > 0 ? run(rotate(history, prompts, arms)) : stop(whyNoVerdict(plan, tallies));
}

/** The verdict on a subject, with the runs that it needs ready to be made. */
export function assess({ trials }: Subject, plan: Plan, history: History): Assessment {
  const prompts = trials.map((trial) => ({ name: trial.case.name, keys: trial.keys, control: controlKey(trial) }));
  const { orders, ...assessment } = verdictOn(prompts, plan, history);
  return {
    ...assessment,
    orders: orders.map(({ prompt, arm, index, isControl }) => {
      const trial = trials[prompts.indexOf(prompt)]!;
      return { trial: isControl ? controlTrial(trial, trial.case.drafted!.inverted) : trial, arm, index };
    }),
  };
}
