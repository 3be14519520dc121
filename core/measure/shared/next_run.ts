// The run that brings the most tokens nearest to a verdict.
import { sumOf } from "@std/collections/sum-of";
import { shardOf } from "../subject.ts";
import { type Check, isProven, isSilent, missingPasses, needsWith, type Progress, shortfall } from "./progress.ts";
import type { Purpose, SharedOrder, SharedState } from "./state.ts";

/** Runs without come first: most rules that stay fail in these, and need no control. */
const RUNS_BEFORE_CONTROL = 2;
/** What a run is worth when it repeats the last request, which is then read from the cache. */
const REPEAT = 1.3;
/** What a pass is worth from a task that has given more than its share of them. */
const OVER_SHARE = 0.5;

interface Need {
  task: string;
  progress: Progress;
  purpose: Purpose;
  worth: number;
}

function tasksOf({ tasks, shard }: SharedState): Set<string> {
  const ids = tasks.map(({ id }) => id);
  return new Set(shard ? shardOf(ids.sort(), shard) : ids);
}

/** What each task can do for an open rule. Runs under way are expected to go well, so that none is ordered twice. */
function needsOf(
  progress: Progress,
  own: Set<string>,
  underWay: readonly SharedOrder[],
  isShort: boolean,
): Need[] {
  const { rule, live, needed, passes, failures } = progress;
  const started = (purpose: Purpose, task?: string): number =>
    underWay.filter((order) =>
      order.purpose === purpose && (task ?? order.task) === order.task &&
      (purpose === "with" ? live.some((check) => check.task === order.task) : order.removed.includes(rule.id))
    ).length;
  const share = Math.ceil(needed! / live.length);
  const elsewhere = sumOf(live, ({ task, without }) => own.has(task) ? 0 : Math.max(0, share - without.passes));
  const missing = needed! - passes - elsewhere - started("without");
  const chance = (passes + 1) / (passes + 2 + 3 * failures.length);
  const [tokens, distance] = [Math.max(1, rule.tokens), Math.max(0, missing) + 2];
  // With runs for every rule, those furthest from a verdict lead, or they would be left to pay for their runs alone.
  const worth = chance * (isShort ? tokens / distance : Math.sqrt(tokens) * distance);

  const needOf = (check: Check): Pick<Need, "purpose" | "worth"> | null => {
    const { task, without } = check;
    const occasion = (without.measured + 1) / (without.runs + 1);
    const pending = started("without", task);
    if (without.runs >= RUNS_BEFORE_CONTROL && without.passes > 0 && !isProven(check)) {
      return started("control", task) > 0 ? null : { purpose: "control", worth };
    }
    // Until a task has shown what fails in it, more runs at once would be wasted on rules that stay.
    const isUntried = passes === 0 || !isProven(check);
    if (isUntried && pending > 0 && without.runs + pending >= RUNS_BEFORE_CONTROL) return null;
    if (shortfall(progress, check) > pending) return { purpose: "without", worth: worth * occasion };
    if (missing > 0) {
      return { purpose: "without", worth: worth * occasion * (without.passes + pending < share ? 1 : OVER_SHARE) };
    }
    if (!needsWith(progress) || started("with") > 0 || isSilent(check.with)) return null;
    return { purpose: "with", worth: worth / (1 + check.with.runs) };
  };
  return live.flatMap((check) => {
    const need = own.has(check.task) && needOf(check);
    return need ? { task: check.task, progress, ...need } : [];
  });
}

/** Every open rule of the task, and the inert ones, but for those that a second try must leave in. */
function removedIn(task: string, needs: readonly Need[], all: Map<string, Progress>): string[] {
  const others = [...all.values()].filter(({ status, live, beside }) =>
    (status === "open" || (status === "inert" && beside.length === 0)) && live.some((check) => check.task === task)
  );
  const asking = needs.map(({ progress }) => progress).sort((a, b) => b.beside.length - a.beside.length);
  const [removed, leftIn] = [new Set<string>(), new Set<string>()];
  for (const { rule, beside } of [...asking, ...others]) {
    if (leftIn.has(rule.id) || beside.some((id) => removed.has(id))) continue;
    removed.add(rule.id);
    for (const id of beside) leftIn.add(id);
  }
  return [...removed].sort();
}

/** About how many runs would settle the open rules: their controls, and passes that most rules of a task share. */
function runsToSettle(open: readonly Progress[], { tasks }: SharedState): number {
  const sharing = Math.max(1, 0.75 * sumOf(tasks, ({ rules }) => rules.length) / tasks.length);
  const unproven = open.flatMap(({ live }) => live.filter((check) => !isProven(check)).map(({ task }) => task));
  return new Set(unproven).size + Math.max(...open.map(missingPasses), sumOf(open, missingPasses) / sharing);
}

/** Null when no open rule has use for another run now. Where `spare` runs cannot settle all, the best return leads. */
export function measuringRun(state: SharedState, all: Map<string, Progress>, spare: number): SharedOrder | null {
  const { underWay = [], runs } = state;
  const own = tasksOf(state);
  const open = [...all.values()].filter(({ status }) => status === "open");
  const isShort = spare < runsToSettle(open, state);
  const byTask = Map.groupBy(open.flatMap((progress) => needsOf(progress, own, underWay, isShort)), ({ task }) => task);
  const last = runs.at(-1);
  let best: { task: string; purpose: Purpose; needs: Need[]; worth: number } | null = null;
  for (const [task, every] of byTask) {
    // A control goes first, since it may show that the task's passes are worth nothing.
    const purpose = (["control", "without", "with"] as const).find((kind) => every.some((n) => n.purpose === kind))!;
    const needs = every.filter((need) => need.purpose === purpose);
    const busy = underWay.filter((order) => order.task === task).length;
    const worth = sumOf(every, (need) => need.worth) * (last?.task === task ? REPEAT : 1) / (1 + busy);
    if (!best || worth > best.worth) best = { task, purpose, needs, worth };
  }
  if (!best) return null;
  const { task, purpose, needs } = best;
  if (purpose === "without") return { task, purpose, removed: removedIn(task, needs, all) };
  return { task, purpose, removed: purpose === "with" ? [] : needs.map(({ progress }) => progress.rule.id).sort() };
}
