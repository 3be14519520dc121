// The plain data that shared runs are scheduled from. Rules and tasks are known by ids that the caller chooses.
import type { Outcome } from "../../cases/task/task.ts";
import type { Rate } from "../counts.ts";
import type { Shard } from "../subject.ts";

/**
 * `with` runs today's files, and `without` and `confirm` run them less the removed rules. A `control` run orders the
 * opposite of each removed rule, which must break its check.
 */
export type Purpose = "with" | "without" | "control" | "confirm";

export interface SharedRule {
  id: string;
  tokens: number;
}

export interface SharedTask {
  id: string;
  /** The rules that it has a check for. One that is in neither `rules` nor `earlier` is ignored. */
  rules: readonly string[];
}

export interface SharedOrder {
  task: string;
  purpose: Purpose;
  /** Rules of today's files. Earlier deletions are gone already, and are not listed. */
  removed: readonly string[];
}

export interface SharedRun extends SharedOrder {
  /** Every check of the task, by rule. Empty for an unmeasured run. Leave out a run that an outage ended. */
  seen: Readonly<Record<string, Outcome>>;
}

export interface SharedState {
  /** The rules that may be removed. */
  rules: readonly SharedRule[];
  tasks: readonly SharedTask[];
  /** Rules that were deleted before, whose checks must still hold. */
  earlier?: readonly string[];
  /** Oldest first. Leave out the `confirm` runs that were made before any edit of the rule files. */
  runs: readonly SharedRun[];
  /** Started and not ended. */
  underWay?: readonly SharedOrder[];
  /** How many more runs may start. The last of them go to confirming what is inert by then. */
  runsLeft?: number;
  /** Run only this share of the tasks. Confirmation waits for the call that has every shard's runs. */
  shard?: Shard;
}

/** Equal for two lists of the same rules. */
export function variantKey(removed: readonly string[]): string {
  return JSON.stringify([...removed].sort());
}

/** Only a run that gave an occasion is measured. */
export function rateOf(outcomes: readonly (Outcome | undefined)[]): Rate {
  const passes = outcomes.filter((outcome) => outcome === "followed").length;
  return { passes, measured: passes + outcomes.filter((outcome) => outcome === "broken").length };
}
