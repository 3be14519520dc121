// What the runs before confirmation say of each rule, and what it still needs.
import { sumOf } from "@std/collections/sum-of";
import { type Arm, failuresIn, type Rate } from "../counts.ts";
import { RELIABLE } from "../plan.ts";
import { PASSES_NEEDED, PASSES_NEEDED_AGAIN } from "./bar.ts";
import type { SharedRule, SharedRun, SharedState } from "./state.ts";

/** A check is given up after so many runs with no occasion or no answer, and three more for each that had one. */
export const MOST_MISSES = 5;
/** Every task of a rule has a say, since it may be needed in one alone. */
const LEAST_IN_A_TASK = 2;
const PASSES_FOR_A_FAILURE = Math.round(RELIABLE / (1 - RELIABLE));
/** A check that passes so many controls cannot fail. */
const MOST_CONTROLS_PASSED = 2;
/** A rule that is broken so often when present, and never followed, is not asked again. */
const MOST_BROKEN_WITH = 3;

interface Count extends Rate {
  /** With those that gave no occasion or no answer. */
  runs: number;
}

/** One task's check for one rule. */
export interface Check {
  task: string;
  with: Count;
  without: Count;
  control: Count;
}

/** Why a rule is not inert, and gets no more runs. */
export type Stop = "broken-without" | "broken-with" | "no-occasion" | "cannot-fail";

export interface Progress {
  rule: SharedRule;
  checks: Check[];
  /** The runs without it that broke it. */
  failures: SharedRun[];
  status: "open" | "inert" | Stop;
  /** The checks that more runs can use. */
  live: Check[];
  /** The bar, and the passes that count toward it once every live check is proven. */
  needed: number | null;
  passes: number;
  /** On a second try, the rules that may cover for it, which its runs must leave in. */
  beside: string[];
}

const noCount = (): Count => ({ passes: 0, measured: 0, runs: 0 });

export function isSilent({ runs, measured }: Omit<Count, "passes">): boolean {
  return runs - measured >= MOST_MISSES + 3 * measured;
}

export function total(checks: readonly Check[], arm: Arm): Rate {
  return { passes: sumOf(checks, (one) => one[arm].passes), measured: sumOf(checks, (one) => one[arm].measured) };
}

/** The passes that an open rule still needs, if none fails. */
export function missingPasses({ needed, passes }: Progress): number {
  return Math.max(0, needed! - passes);
}

/** Whether the check has been seen to fail. */
export function isProven(check: Check): boolean {
  return failuresIn(check.control) + failuresIn(check.without) + failuresIn(check.with) > 0;
}

function cannotFail(check: Check): boolean {
  return !isProven(check) && (check.control.passes >= MOST_CONTROLS_PASSED || isSilent(check.control));
}

/** The passes that a check needs in its own task. A second try is not held to the failures of the first. */
export function shortfall({ beside }: Progress, { without }: Check): number {
  const owed = beside.length > 0 ? 0 : PASSES_FOR_A_FAILURE * failuresIn(without);
  return Math.max(0, Math.max(LEAST_IN_A_TASK, owed) - without.passes);
}

/** It must be followed once when present, or the runs may never have held it. */
export function needsWith({ checks }: Progress): boolean {
  return checks.every((check) => check.with.passes === 0);
}

function countRuns({ rules, tasks, runs }: SharedState): Map<string, Progress> {
  const all = new Map<string, Progress>();
  for (const rule of rules) {
    all.set(rule.id, { rule, checks: [], failures: [], status: "open", live: [], needed: null, passes: 0, beside: [] });
  }
  const byTask = new Map<string, [Progress, Check][]>();
  for (const task of tasks) {
    const own: [Progress, Check][] = [];
    for (const id of task.rules) {
      const progress = all.get(id);
      if (!progress || progress.checks.at(-1)?.task === task.id) continue;
      const check = { task: task.id, with: noCount(), without: noCount(), control: noCount() };
      progress.checks.push(check);
      own.push([progress, check]);
    }
    byTask.set(task.id, own);
  }
  for (const run of runs) {
    if (run.purpose === "confirm") continue;
    for (const [{ rule, failures }, check] of byTask.get(run.task) ?? []) {
      const isRemoved = run.removed.includes(rule.id);
      if (run.purpose === "control" && !isRemoved) continue;
      const arm = run.purpose === "control" ? check.control : isRemoved ? check.without : check.with;
      const seen = run.seen[rule.id];
      // The run was judged before this check was written.
      if (seen === undefined && Object.keys(run.seen).length > 0) continue;
      arm.runs++;
      if (seen === "followed") arm.passes++;
      if (seen === "followed" || seen === "broken") arm.measured++;
      if (seen === "broken" && arm === check.without) failures.push(run);
    }
  }
  return all;
}

function statusOf(progress: Progress): Progress["status"] {
  const { checks, live, needed, passes } = progress;
  if (!needed) return "broken-without";
  const lacksWith = needsWith(progress);
  if (lacksWith && total(checks, "with").measured >= MOST_BROKEN_WITH) return "broken-with";
  const isSettled = live.every((check) => isProven(check) && shortfall(progress, check) === 0);
  if (passes >= needed && isSettled && !lacksWith) return "inert";
  if (live.length === 0) return checks.some(cannotFail) ? "cannot-fail" : "no-occasion";
  return lacksWith && live.every((check) => isSilent(check.with)) ? "no-occasion" : "open";
}

/** The rules that were out, and failing, whenever this one failed, if it mostly failed without them. */
function suspectsOf({ rule, failures, checks }: Progress, runs: readonly SharedRun[]): string[] {
  const suspects = failures[0]!.removed.filter((id) =>
    id !== rule.id && failures.every(({ removed, seen }) => seen[id] !== "followed" && removed.includes(id)) &&
    failures.some(({ seen }) => seen[id] === "broken")
  );
  if (suspects.length === 0 || total(checks, "without").passes <= failures.length) return suspects;
  const passed = runs.filter((run) => run.seen[rule.id] === "followed" && isWithout(run, rule.id));
  return suspects.filter((id) => passed.filter(({ removed }) => removed.includes(id)).length <= failures.length);
}

function isWithout({ purpose, removed }: SharedRun, id: string): boolean {
  return purpose === "without" && removed.includes(id);
}

/**
 * Twins that are removed together both fail. So a rule that only ever failed beside another that stays starts over
 * with that one left in. A failure clears those suspects, and one that comes after a pass ends it for good.
 */
function tryAgain(all: Map<string, Progress>, runs: readonly SharedRun[]): void {
  const stopped = [...all.values()].filter(({ needed }) => !needed).sort((a, b) => b.rule.tokens - a.rule.tokens);
  const leftIn = new Set<string>();
  for (const progress of stopped) {
    const { id } = progress.rule;
    if (leftIn.has(id)) continue;
    const beside = suspectsOf(progress, runs).filter((other) => all.get(other)?.beside.length === 0);
    if (!beside.some((other) => all.get(other)!.status === "broken-without")) continue;
    const counted = new Set(progress.checks.filter((check) => isUsed(progress, check)).map(({ task }) => task));
    const later = runs.slice(runs.indexOf(progress.failures[PASSES_NEEDED.length - 1]!))
      .filter((run) => isWithout(run, id) && counted.has(run.task)).map(({ seen }) => seen[id]);
    const passes = later.filter((seen) => seen === "followed").length;
    if (passes > 0 && later.indexOf("followed") < later.lastIndexOf("broken")) continue;
    Object.assign(progress, { beside, passes, needed: PASSES_NEEDED_AGAIN });
    progress.status = statusOf(progress);
    // One twin is enough to leave in, but which of several suspects it is shows only in the confirmation.
    const needsThem = progress.status === "open" || (progress.status === "inert" && beside.length === 1);
    if (needsThem) beside.forEach((other) => leftIn.add(other));
  }
}

function isUsed({ live }: Progress, check: Check): boolean {
  return isProven(check) || live.includes(check);
}

export function progressOf(state: SharedState): Map<string, Progress> {
  const all = countRuns(state);
  for (const progress of all.values()) {
    progress.live = progress.checks.filter((check) => !cannotFail(check) && !isSilent(check.without));
    progress.passes = total(progress.checks.filter((check) => isUsed(progress, check)), "without").passes;
    progress.needed = PASSES_NEEDED[progress.failures.length] ?? null;
    progress.status = statusOf(progress);
  }
  tryAgain(all, state.runs);
  return all;
}
