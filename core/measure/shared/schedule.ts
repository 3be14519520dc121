// Verdicts for many rules from runs that they share. Everything here is a function of the stored runs, so a call goes
// on after any stop, and takes the runs of shards as its own.
import type { PerArm, Rate } from "../counts.ts";
import { effectVerdict, FIRST_LOOK, isReliable, type Verdict } from "../plan.ts";
import { confirmationOf } from "./confirmation.ts";
import { measuringRun } from "./next_run.ts";
import { type Progress, progressOf, type Stop, total } from "./progress.ts";
import type { SharedOrder, SharedState } from "./state.ts";

export interface RuleVerdict extends PerArm<Rate> {
  id: string;
  verdict: Verdict;
  /** `open` takes more runs, `inert` waits for confirmation and `confirmed` may go. The others say why it stays. */
  status: "open" | "inert" | "confirmed" | "put-back" | Stop;
  /** The passes without it that an open rule still needs, if none fails. */
  missing: number;
  /** For an inert verdict: the chance that a rule which gains the margin would do as well. */
  bound: number | null;
  /** For one that was put back: the rule whose check failed without it, which may be itself. */
  neededFor: string | null;
}

export interface Schedule {
  /** In the order of `rules`. */
  verdicts: RuleVerdict[];
  /** Null when there is nothing to start now. Ask again when a run under way ends. */
  next: SharedOrder | null;
  /** The rules that may go, all together. */
  confirmed: string[];
}

/** The runs that are set aside for confirming: each task once, and repeats after a failure or no occasion. */
export function confirmingRuns(tasks: number): number {
  return Math.ceil(1.75 * tasks) + 4;
}

function choose(state: SharedState, all: Map<string, Progress>): SharedOrder | null {
  const { runsLeft = Infinity, underWay = [], tasks, runs, shard } = state;
  if (runsLeft <= 0) return null;
  const spare = shard ? runsLeft : runsLeft - confirmingRuns(tasks.length);
  const isClosing = spare <= 0 && [...all.values()].some(({ status }) => status === "inert");
  const order = isClosing ? null : measuringRun(state, all, spare);
  // A run under way may still change the set that is to be confirmed.
  if (order || shard || underWay.some(({ purpose }) => purpose !== "confirm")) return order;
  const free = confirmationOf(state, all).orders.filter(({ task }) => !underWay.some((other) => other.task === task));
  return free.find(({ task }) => task === runs.at(-1)?.task) ?? free[0] ?? null;
}

/** The `next` of `schedule`, without the work of the verdicts. */
export function nextRun(state: SharedState): SharedOrder | null {
  return choose(state, progressOf(state));
}

/** Names what the counts show of a rule that stays. No run is paid for to tell these apart. */
function stayingVerdict(rates: PerArm<Rate>): Verdict {
  if (rates.with.measured < FIRST_LOOK) return "undecided";
  const { passes, measured } = rates.with;
  const isFailing = measured >= 4 * FIRST_LOOK && isReliable({ passes: measured - passes, measured });
  return effectVerdict(rates) ?? (isFailing ? "inert-fail" : "undecided");
}

export function schedule(state: SharedState): Schedule {
  const all = progressOf(state);
  const { confirmed, putBack } = confirmationOf(state, all);
  const verdicts = [...all.values()].map(({ rule: { id }, checks, status, step, passes }): RuleVerdict => {
    const rates = { with: total(checks, "with"), without: total(checks, "without") };
    for (const { purpose, removed, seen } of state.runs) {
      if (purpose !== "confirm" || removed.includes(id)) continue;
      if (seen[id] === "followed") rates.with.passes++;
      if (seen[id] === "followed" || seen[id] === "broken") rates.with.measured++;
    }
    const base = { id, ...rates, status, missing: 0, bound: null, neededFor: putBack.get(id) ?? null };
    if (base.neededFor !== null) return { ...base, verdict: "keep", status: "put-back" };
    if (putBack.has(id)) return { ...base, verdict: "undecided", status: "no-occasion" };
    if (status === "open") return { ...base, verdict: "undecided", missing: Math.max(0, step!.passes - passes) };
    if (status !== "inert") {
      return { ...base, verdict: status.startsWith("broken") ? stayingVerdict(rates) : "undecided" };
    }
    return { ...base, verdict: "inert", status: confirmed.includes(id) ? "confirmed" : "inert", bound: step!.bound };
  });
  return { verdicts, next: choose(state, all), confirmed };
}
