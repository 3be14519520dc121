// The runs of the history as the page shows them: by arm, by day, and as a result.
import { localDate } from "../../base/time.ts";
import { type Arm, passRate, type PerArm, perArm } from "../../measure/counts.ts";
import type { Verdict } from "../../measure/plan.ts";
import { failureBound } from "../../measure/posterior.ts";
import { HistoryLine, type Summary } from "../../measure/stored.ts";
import { History } from "../../measure/history.ts";
import { summariesOf } from "../../measure/summaries.ts";
import type { Root } from "../../base/store/root.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { type DatedVerdict, storedVerdicts } from "../../measure/tasks/verdicts.ts";

export type DatedLine = HistoryLine & { time: number };

/** The runs of one arm. */
interface Runs {
  passes: number;
  measured: number;
  /** Started, and gave no answer. */
  unmeasured: number;
  /** Null when nothing was measured. With no counts, it is a mean score. */
  rate: number | null;
}

type Counted =
  & Pick<DatedLine, "with" | "without" | "passes" | "measured">
  & Partial<Pick<DatedLine, "ablate" | "attempted">>;

/** Adds up one arm. Mean scores stand in only where nothing was counted. */
function addUp(lines: readonly Counted[], arm: Arm): Runs {
  let [passes, measured, unmeasured] = [0, 0, 0];
  const means: number[] = [];
  for (const line of lines) {
    if (line.passes && line.measured) {
      passes += line.passes[arm];
      measured += line.measured[arm];
      unmeasured += (line.attempted ?? line.measured)[arm] - line.measured[arm];
    } else if (line[arm] !== null && !(arm === "without" && line.ablate === "none")) means.push(line[arm]);
  }
  const mean = means.length > 0 ? means.reduce((sum, one) => sum + one) / means.length : null;
  return { passes, measured, unmeasured, rate: measured > 0 ? passes / measured : mean };
}

export interface Day extends PerArm<Runs> {
  date: string;
}

/** The runs of each local day, oldest first, whatever the wording or the model was then. */
export function byDay(rounds: readonly DatedLine[]): Day[] {
  return [...Map.groupBy(rounds.toSorted((a, b) => a.time - b.time), ({ time }) => localDate(new Date(time)))]
    .map(([date, lines]) => ({ date, ...perArm((arm) => addUp(lines, arm)) }));
}

/** What is stored about one case. */
export interface Evidence {
  rounds: readonly DatedLine[];
  /** Of its newest keys. */
  summary?: Summary;
}

/** Reads the history once, for the evidence of each case by name, and the result of each unit that tasks measure. */
export function readEvidence(
  root: Root,
  onDamage: (damage: Damage) => void,
): { ofCase(name: string): Evidence; onTasks: Map<string, Result> } {
  const rounds: DatedLine[] = [];
  const history = new History(root, (line) => line.time !== null && rounds.push(line as DatedLine));
  history.damage.forEach((damage) => onDamage(damage));
  const byCase = Map.groupBy(rounds.sort((a, b) => a.time - b.time), (round) => round.case);
  const summaries = summariesOf(history);
  return {
    ofCase: (name) => ({ rounds: byCase.get(name) ?? [], summary: summaries.get(name) }),
    onTasks: new Map([...storedVerdicts(root, history)].map(([id, verdict]) => [id, resultOnTasks(verdict)])),
  };
}

interface Estimate extends Runs {
  /** The central 95% of the posterior, stretched to hold the rate itself. Null without counts. */
  interval: [number, number] | null;
}

/** The last measurement of a case, or of several whose runs count together. */
export interface Result extends PerArm<Estimate> {
  verdict: Verdict | "unmeasured";
  date: string | null;
  model: string | null;
  /** What to keep in mind when reading the numbers. */
  caveats: string[];
  days: Day[];
}

function estimate(runs: Runs): Estimate {
  const { passes, measured } = runs;
  if (measured === 0) return { ...runs, interval: null };
  const [low, high] = [1 - failureBound(runs), failureBound({ passes: measured - passes, measured })];
  return { ...runs, interval: [Math.min(low, passes / measured), Math.max(high, passes / measured)] };
}

function resultOnTasks(found: DatedVerdict): Result {
  const { verdict, time, model, why } = found;
  return {
    ...perArm((arm) => estimate({ ...found[arm], unmeasured: 0, rate: passRate(found[arm]) })),
    verdict,
    date: time === null ? null : localDate(new Date(time)),
    model,
    caveats: [...why ? [why] : [], "Measured on tasks that it shares with other rules."],
    days: [],
  };
}

/** The lines that add up with the newest. A rewording starts the `with` arm afresh and leaves the other. */
function current({ rounds, summary }: Evidence, arm: Arm): Counted[] {
  if (summary?.keys) return rounds.filter(({ keys }) => keys?.[arm] === summary.keys![arm]);
  return rounds.length > 0 ? rounds.slice(-1) : summary ? [summary] : [];
}

export function resultOf(pool: readonly Evidence[]): Result {
  const arms = perArm((arm) => estimate(addUp(pool.flatMap((evidence) => current(evidence, arm)), arm)));
  const timeOf = ({ rounds }: Evidence): number => rounds.at(-1)?.time ?? 0;
  const last = pool.toSorted((a, b) => timeOf(a) - timeOf(b)).at(-1);
  const newest = last?.rounds.at(-1);
  const summary = last?.summary;
  const lacksArm = arms.with.rate === null || arms.without.rate === null;
  const verdict = lacksArm ? "unmeasured" : summary?.verdict ?? "undecided";
  const caveats = [
    summary?.why,
    (summary?.conditions ?? newest)?.ablate === "file" && "The without arm lacked the whole file, not this rule alone.",
    newest?.flaw && `Measured ${newest.flaw}.`,
    pool.length > 1 && `The runs of ${pool.length} cases count together.`,
  ].filter((caveat) => typeof caveat === "string");
  const days = byDay(pool.flatMap(({ rounds }) => rounds));
  const date = newest ? localDate(new Date(newest.time)) : null;
  return { ...arms, verdict, date, model: newest?.model ?? null, caveats, days };
}

/** Harm and help show on one case. A rule is inert only when it is on all of them. */
const PRECEDENCE: Result["verdict"][] = ["harmful", "keep", "undecided", "unmeasured", "inert-fail", "inert"];

/** The result that speaks for a rule with several. */
export function deciding(results: readonly Result[]): Result {
  const [first] = results.toSorted((a, b) => PRECEDENCE.indexOf(a.verdict) - PRECEDENCE.indexOf(b.verdict));
  if (!first) return resultOf([]);
  if (results.length === 1) return first;
  return { ...first, caveats: [...first.caveats, `The deciding one of ${results.length} separate measurements.`] };
}
