import { localDate } from "../../base/time.ts";
import { type Arm, type PerArm, perArm } from "../../measure/counts.ts";
import type { Summary } from "../../measure/latest.ts";
import type { Verdict } from "../../measure/plan.ts";
import { failureBound } from "../../measure/posterior.ts";
import { addUp, byDay, type Day, type Round, type Runs } from "./rounds.ts";

/** What is stored about one case. */
export interface Evidence {
  rounds: readonly Round[];
  summary?: Summary;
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

/** The lines that add up with the newest. A rewording starts the `with` arm afresh and leaves the other. */
function current({ rounds, summary }: Evidence, arm: Arm): Parameters<typeof addUp>[0] {
  const newest = rounds.at(-1);
  if (!newest) return summary ? [{ ...summary, ablate: summary.conditions?.ablate }] : [];
  const keyOf = (round: Round): unknown => round.keys?.[arm] ?? round.key ?? round;
  return rounds.filter((round) => keyOf(round) === keyOf(newest));
}

export function resultOf(pool: readonly Evidence[]): Result {
  const arms = perArm((arm) => estimate(addUp(pool.flatMap((evidence) => current(evidence, arm)), arm)));
  const timeOf = ({ rounds }: Evidence): number => +(rounds.at(-1)?.ts ?? 0);
  const last = pool.toSorted((a, b) => timeOf(a) - timeOf(b)).at(-1);
  const newest = last?.rounds.at(-1);
  // A summary is not committed, so a teammate's newer runs can have overtaken it.
  const fits = last?.summary && (!newest ||
    (last.summary.key === newest.key && last.summary.measured?.with === arms.with.measured &&
      last.summary.measured.without === arms.without.measured));
  const summary = fits ? last.summary : undefined;
  const hole = arms.with.rate === null || arms.without.rate === null;
  const verdict = hole ? "unmeasured" : summary?.verdict ?? newest?.verdict ?? "undecided";
  const caveats = [
    summary?.why,
    (newest ?? summary)?.ablate === "file" && "The without arm lacked the whole file, not this rule alone.",
    newest && !newest.keys && "Measured by trimwrit 0.x, whose arms were not isolated.",
    verdict === "inert" && !summary && "From the counts alone: trimwrit run --decide also checks the controls.",
    pool.length > 1 && `The runs of ${pool.length} cases count together.`,
  ].filter((caveat) => typeof caveat === "string");
  const days = byDay(pool.flatMap(({ rounds }) => rounds));
  return { ...arms, verdict, date: newest ? localDate(newest.ts) : null, model: newest?.model ?? null, caveats, days };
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
