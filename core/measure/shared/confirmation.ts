// Every task runs on exactly the files that the deletions would leave. Where a check fails there, rules are put back
// until it holds, and every task runs again. All of it is worked out anew from the stored runs on each call.
import { sumOf } from "@std/collections/sum-of";
import { memoized } from "../../base/memo.ts";
import { failuresIn } from "../counts.ts";
import { isReliable } from "../plan.ts";
import { isProven, isSilent, MOST_MISSES, type Progress, total } from "./progress.ts";
import { rateOf, type SharedOrder, type SharedRun, type SharedState, variantKey } from "./state.ts";

/** A failure is made up for by passes until there are this many, so one noisy run undoes nothing. */
export const REFUTING_FAILURES = 3;
/** The passes that show a failed check to be mended. */
const MENDING_PASSES = 2;
/** A rule that stays is watched when it was followed so often before, and never broken. */
const STEADY = 5;

interface Watched {
  task: string;
  rule: string;
}

type Outcome = "holds" | "fails" | "silent" | "open";

function less(set: readonly string[], id: string): string[] {
  return set.filter((other) => other !== id);
}

function orderOf(task: string, set: readonly string[]): SharedOrder {
  return { task, purpose: "confirm", removed: set.toSorted() };
}

/**
 * The place of the rule that a check needs, when it holds with all of these rules and fails with none. `holdsWithout`
 * may answer with the runs that are missing to tell, which are then returned.
 */
export function findNeeded<Rule, Missing extends object>(
  rules: readonly Rule[],
  holdsWithout: (some: Rule[]) => boolean | Missing,
): number | Missing {
  // It holds without the first `good`, and fails without the first `bad`.
  let [good, bad] = [0, rules.length];
  while (bad - good > 1) {
    const half = Math.floor((good + bad) / 2);
    const holds = holdsWithout(rules.slice(0, half));
    if (typeof holds !== "boolean") return holds;
    [good, bad] = holds ? [half, bad] : [good, half];
  }
  return bad - 1;
}

export class Confirmation {
  /** Runs that can be made side by side. None once it is over. */
  readonly orders: SharedOrder[];
  /** For each rule that was put back, the rule whose check failed without it, or null when it got no occasion. */
  readonly putBack = new Map<string, string | null>();
  /** The rules that may still go. Halving puts back the last that would do, so the largest come first. */
  set: string[];
  readonly #all: Map<string, Progress>;
  readonly #state: SharedState;
  readonly #watched: Watched[];
  readonly #failed = new Set<Watched>();
  /** Those that fail on today's files too. */
  readonly #excused = new Set<Watched>();

  constructor(state: SharedState, all: Map<string, Progress>) {
    [this.#state, this.#all] = [state, all];
    const rules = [...all.values()].sort((a, b) => b.rule.tokens - a.rule.tokens);
    this.set = rules.filter(({ status }) => status === "inert").map(({ rule }) => rule.id);
    const steady = rules.filter(({ checks }) => {
      const { passes, measured } = total(checks, "with");
      return passes >= STEADY && passes === measured;
    });
    // The smallest rule comes first, so that it is the twin that stays.
    const ids = new Set([...this.set].reverse().concat(state.earlier ?? [], steady.map(({ rule }) => rule.id)));
    this.#watched = [...ids].flatMap((rule) =>
      state.tasks.filter((task) => task.rules.includes(rule)).map(({ id }) => ({ task: id, rule }))
    );
    this.orders = this.#findOrders();
  }

  /** Other runs with the same rules removed do not count: they outlive edits elsewhere in the files. */
  readonly #runsWithout = memoized((set: readonly string[]) => {
    const key = variantKey(set);
    return this.#state.runs.filter(({ purpose, removed }) =>
      purpose === "confirm" && removed.length === set.length && variantKey(removed) === key
    );
  });

  #runsOn(set: readonly string[], task: string): SharedRun[] {
    return this.#runsWithout(set).filter((run) => run.task === task);
  }

  #outcome(set: readonly string[], watched: Watched): Outcome {
    const seen = this.#runsOn(set, watched.task).map((run) => run.seen[watched.rule]);
    const rate = rateOf(seen);
    const isFine = failuresIn(rate) === 0 || isReliable(rate);
    const isEnough = this.#failed.has(watched) ? rate.passes >= MENDING_PASSES : seen.some((one) => one !== undefined);
    if (isFine && isEnough) return "holds";
    if (!isFine && failuresIn(rate) >= REFUTING_FAILURES) return "fails";
    if (!isSilent({ ...rate, runs: seen.length })) return "open";
    return isFine ? "silent" : "fails";
  }

  /** The tasks that could still show a removed rule followed. Null when one has. */
  #awaited(rule: string): string[] | null {
    const tasks = this.#all.get(rule)?.checks.filter(isProven) ?? this.#watched.filter((one) => one.rule === rule);
    const runs = tasks.map(({ task }) => ({ task, made: this.#runsOn(this.set, task) }));
    if (runs.some(({ made }) => made.some(({ seen }) => seen[rule] === "followed"))) return null;
    return runs.filter(({ made }) => made.length < MOST_MISSES).sort((a, b) => a.made.length - b.made.length)
      .map(({ task }) => task);
  }

  #giveBack(id: string, reason: string | null): void {
    this.set = less(this.set, id);
    this.putBack.set(id, reason);
  }

  /** Puts rules back until the check holds, or returns the run that is missing for that. */
  #mend(watched: Watched): SharedOrder | null {
    while (this.set.length > 0) {
      const outcome = this.#outcome(this.set, watched);
      if (outcome === "holds") break;
      if (outcome === "open") return orderOf(watched.task, this.set);
      if (outcome === "fails" && this.set.includes(watched.rule)) {
        this.#giveBack(watched.rule, watched.rule);
        continue;
      }
      const today = this.#outcome([], watched);
      if (today === "open") return orderOf(watched.task, []);
      if (today === "fails" || today === outcome) {
        this.#excused.add(watched);
        break;
      }
      const needed = findNeeded(this.set, (half) => this.#allHold(half, [watched]));
      if (typeof needed !== "number") return needed;
      this.#giveBack(this.set[needed]!, watched.rule);
    }
    return null;
  }

  /** Whether all these checks hold on the set, or the run that is missing to tell. It stops at the first doubt. */
  #allHold(set: readonly string[], checks: readonly Watched[]): boolean | SharedOrder {
    const doubt = checks.find((one) => !this.#excused.has(one) && this.#outcome(set, one) !== "holds");
    return !doubt || (this.#outcome(set, doubt) === "open" && orderOf(doubt.task, set));
  }

  /** Of the rules that a round put back, a later one may make an earlier one needless, or one other may do for all. */
  #putBackFewer(ids: string[], mended: readonly Watched[]): SharedOrder | null {
    for (const id of ids.slice(0, -1)) {
      const set = [...this.set, id];
      const result = this.#allHold(set, [...mended.filter(({ rule }) => rule === this.putBack.get(id)), ...mended]);
      if (result === false) continue;
      if (result !== true) return result;
      [this.set, ids] = [set, less(ids, id)];
      this.putBack.delete(id);
    }
    const tokensOf = (some: string[]): number => sumOf(some, (id) => this.#all.get(id)!.rule.tokens);
    for (const { rule } of ids.length > 1 ? mended : []) {
      if (!this.set.includes(rule) || tokensOf([rule]) >= tokensOf(ids)) continue;
      const set = [...less(this.set, rule), ...ids];
      const result = this.#allHold(set, mended);
      if (result === false) continue;
      if (result !== true) return result;
      this.putBack.set(rule, this.putBack.get(ids[0]!)!);
      for (const id of ids) this.putBack.delete(id);
      this.set = set;
      break;
    }
    return null;
  }

  /** Each round puts a rule back or excuses a check, so it ends. */
  #findOrders(): SharedOrder[] {
    while (this.set.length > 0) {
      const watched = this.#watched.filter((one) => !this.#excused.has(one));
      const outcomes = watched.map((one) => this.#outcome(this.set, one));
      // One failed check is enough to go on with for a rule. The next round looks at its others.
      const lost = new Set(watched.filter((_, place) => outcomes[place] === "fails").map(({ rule }) => rule));
      const open = new Set(
        watched.filter(({ rule }, place) => outcomes[place] === "open" && !lost.has(rule)).map(({ task }) => task),
      );
      for (const { id } of this.#state.tasks) if (this.#runsOn(this.set, id).length === 0) open.add(id);
      if (open.size > 0) return [...open].map((task) => orderOf(task, this.set));

      const failing = watched.filter((_, place) => outcomes[place] === "fails" || outcomes[place] === "silent");
      if (failing.length === 0) {
        const awaited = [...this.set, ...this.#state.earlier ?? []].map((id) => ({ id, tasks: this.#awaited(id) }));
        const tasks = new Set(awaited.flatMap(({ tasks }) => tasks?.slice(0, 1) ?? []));
        const unseen = awaited.filter(({ id, tasks }) => tasks && this.set.includes(id));
        if (tasks.size > 0 || unseen.length === 0) return [...tasks].map((task) => orderOf(task, this.set));
        for (const { id } of unseen) this.#giveBack(id, null);
        continue;
      }
      for (const one of failing) this.#failed.add(one);
      const first = failing.filter(({ rule }, place) => failing[place - 1]?.rule !== rule);
      const before = this.putBack.size;
      for (const one of first) {
        const order = this.#mend(one);
        if (order) return [order];
      }
      const order = this.#putBackFewer([...this.putBack.keys()].slice(before), first);
      if (order) return [order];
    }
    return [];
  }
}
