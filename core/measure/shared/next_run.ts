// The run that brings the most tokens nearest to a verdict.
import { type Check, isProven, isSilent, needsWith, type Progress, shortfall } from "./progress.ts";
import type { Purpose, SharedOrder, SharedState } from "./state.ts";

/** Runs without come first: most rules that stay fail in these, and need no control. */
const RUNS_BEFORE_CONTROL = 2;
/** What a run is worth when it repeats the last request, which is then read from the cache. */
const REPEAT = 1.3;
/** What a pass is worth from a task that has given more than its share of them. */
const OVER_SHARE = 0.5;

interface Need {
  progress: Progress;
  purpose: Purpose;
  worth: number;
}

function tasksOf({ tasks, shard }: SharedState): Set<string> {
  const ids = tasks.map(({ id }) => id);
  return new Set(shard ? ids.sort().filter((_, place) => place % shard.count === shard.index) : ids);
}

/** What each task can do for an open rule. Runs under way are expected to go well, so that none is ordered twice. */
function needsOf(
  progress: Progress,
  own: Set<string>,
  underWay: readonly SharedOrder[],
  isShort: boolean,
): [string, Need][] {
  const { rule, live, step, passes, failures } = progress;
  const started = (purpose: Purpose, task?: string): number =>
    underWay.filter((order) =>
      order.purpose === purpose && (task ?? order.task) === order.task &&
      (purpose === "with" ? live.some((check) => check.task === order.task) : order.removed.includes(rule.id))
    ).length;
  const share = Math.ceil(step!.passes / live.length);
  const elsewhere = live.reduce(
    (sum, { task, without }) => own.has(task) ? sum : sum + Math.max(0, share - without.passes),
    0,
  );
  const missing = step!.passes - passes - elsewhere - started("without");
  const chance = (passes + 1) / (passes + 2 + 3 * failures.length);
  const [tokens, distance] = [Math.max(1, rule.tokens), Math.max(0, missing) + 2];
  // With runs for every rule, those furthest from a verdict lead, or they would be left to pay for their runs alone.
  const worth = chance * (isShort ? tokens / distance : Math.sqrt(tokens) * distance);

  const needOf = (check: Check): Omit<Need, "progress"> | null => {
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
  return live.flatMap((check): [string, Need][] => {
    const need = own.has(check.task) ? needOf(check) : null;
    return need ? [[check.task, { progress, purpose: need.purpose, worth: need.worth }]] : [];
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
function runsToSettle(all: Map<string, Progress>, { tasks }: SharedState): number {
  const open = [...all.values()].filter(({ status }) => status === "open");
  const missing = open.map(({ step, passes }) => Math.max(0, step!.passes - passes));
  const checks = tasks.reduce((sum, { rules }) => sum + rules.length, 0);
  const sharing = Math.max(1, 0.75 * checks / tasks.length);
  const unproven = open.flatMap(({ live }) => live.filter((check) => !isProven(check)).map(({ task }) => task));
  return new Set(unproven).size + Math.max(...missing, missing.reduce((sum, passes) => sum + passes, 0) / sharing);
}

/** Null when no open rule has use for another run now. Where `spare` runs cannot settle all, the best return leads. */
export function measuringRun(state: SharedState, all: Map<string, Progress>, spare: number): SharedOrder | null {
  const { underWay = [], runs } = state;
  const own = tasksOf(state);
  const isShort = spare < runsToSettle(all, state);
  const byTask = new Map<string, Need[]>();
  for (const progress of all.values()) {
    if (progress.status !== "open") continue;
    for (const [task, need] of needsOf(progress, own, underWay, isShort)) {
      if (!byTask.get(task)?.push(need)) byTask.set(task, [need]);
    }
  }
  const last = runs.at(-1);
  let best: { task: string; purpose: Purpose; needs: Need[]; worth: number } | null = null;
  for (const [task, every] of byTask) {
    // A control goes first, since it may show that the task's passes are worth nothing.
    const purpose = (["control", "without", "with"] as const).find((kind) => every.some((n) => n.purpose === kind))!;
    const needs = every.filter((need) => need.purpose === purpose);
    const busy = underWay.filter((order) => order.task === task).length;
    const worth = every.reduce((sum, need) => sum + need.worth, 0) * (last?.task === task ? REPEAT : 1) / (1 + busy);
    if (!best || worth > best.worth) best = { task, purpose, needs, worth };
  }
  if (!best) return null;
  const { task, purpose, needs } = best;
  if (purpose === "without") return { task, purpose, removed: removedIn(task, needs, all) };
  return { task, purpose, removed: purpose === "with" ? [] : needs.map(({ progress }) => progress.rule.id).sort() };
}
