// Verdicts for many rules from runs that they share. Everything here is a function of the stored runs, so a call goes
// on after any stop, and takes the runs of shards as its own.
import { type PerArm, perArm, type Rate } from "../counts.ts";
import { effectVerdict, FIRST_LOOK, isReliable, type Verdict } from "../plan.ts";
import { Confirmation } from "./confirmation.ts";
import { measuringRun } from "./next_run.ts";
import { missingPasses, progressOf, type Stop, total } from "./progress.ts";
import { rateOf, type SharedOrder, type SharedState } from "./state.ts";

export interface RuleVerdict extends PerArm<Rate> {
  id: string;
  verdict: Verdict;
  /** `open` takes more runs, `inert` waits for confirmation and `confirmed` may go. The others say why it stays. */
  status: "open" | "inert" | "confirmed" | "put-back" | Stop;
  /** The passes without it that an open rule still needs, if none fails. */
  missing: number;
  /** For one that was put back: the rule whose check failed without it, which may be itself. */
  neededFor: string | null;
}

interface Schedule {
  /** In the order of `rules`. */
  verdicts: RuleVerdict[];
  /** The rules that may go, all together. */
  confirmed: string[];
}

/** The runs that are set aside for confirming: each task once, and repeats after a failure or no occasion. */
export function confirmingRuns(tasks: number): number {
  return Math.ceil(1.75 * tasks) + 4;
}

/** Null when there is nothing to start now. Ask again when a run under way ends. */
export function nextRun(state: SharedState): SharedOrder | null {
  const { runsLeft = Infinity, underWay = [], tasks, runs, shard } = state;
  if (runsLeft <= 0) return null;
  const all = progressOf(state);
  const spare = shard ? runsLeft : runsLeft - confirmingRuns(tasks.length);
  const isClosing = spare <= 0 && [...all.values()].some(({ status }) => status === "inert");
  const order = isClosing ? null : measuringRun(state, all, spare);
  // A run under way may still change the set that is to be confirmed.
  if (order || shard || underWay.some(({ purpose }) => purpose !== "confirm")) return order;
  const free = new Confirmation(state, all).orders.filter(({ task }) => !underWay.some((other) => other.task === task));
  return free.find(({ task }) => task === runs.at(-1)?.task) ?? free[0] ?? null;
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
  const { orders, set, putBack } = new Confirmation(state, all);
  const confirmed = orders.length === 0 ? set : [];
  const confirming = state.runs.filter(({ purpose }) => purpose === "confirm");
  const verdicts = [...all.values()].map((progress): RuleVerdict => {
    const { rule: { id }, checks, status } = progress;
    const rates = perArm((arm) => total(checks, arm));
    const whenLeftIn = rateOf(confirming.filter(({ removed }) => !removed.includes(id)).map(({ seen }) => seen[id]));
    rates.with.passes += whenLeftIn.passes;
    rates.with.measured += whenLeftIn.measured;
    const neededFor = putBack.get(id) ?? null;
    const undecided: RuleVerdict = { id, ...rates, verdict: "undecided", status, missing: 0, neededFor };
    if (neededFor !== null) return { ...undecided, verdict: "keep", status: "put-back" };
    if (putBack.has(id)) return { ...undecided, status: "no-occasion" };
    if (status === "open") return { ...undecided, missing: missingPasses(progress) };
    if (status === "inert") {
      return { ...undecided, verdict: "inert", status: confirmed.includes(id) ? "confirmed" : status };
    }
    return status.startsWith("broken") ? { ...undecided, verdict: stayingVerdict(rates) } : undecided;
  });
  return { verdicts, confirmed };
}
