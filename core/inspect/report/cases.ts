import { compareText } from "../../base/text.ts";
import {
  ARMS,
  type Means,
  NO_RUNS,
  passRate,
  type PerArm,
  perArm,
  type Tally,
  withDelta,
} from "../../measure/counts.ts";
import type { Summary } from "../../measure/latest.ts";
import type { Verdict } from "../../measure/plan.ts";
import { type HistoryLine, historyLines } from "./history_lines.ts";
import type { Log } from "./log.ts";
import { type TalliesOf, verdictOn } from "./verdict.ts";

export interface CaseResult extends Means {
  /** Its number alone: the rest of its name is made of the correction's words. */
  case: string;
  runs: number | null;
  time: number | null;
  /** Null, like the verdict, for a case whose lines have no key. */
  tallies: PerArm<Tally> | null;
  verdict: Verdict | null;
}

export interface CaseCounts {
  /** These two count lines of history. */
  measured: number;
  unmeasured: number;
  /** The greatest delta first. */
  latest: CaseResult[];
}

function numberOf(name: string): string {
  return /^\d+|^[A-Z]\d{4,}(?=-|$)/.exec(name)?.[0] ?? "(unnamed)";
}

/** The keys under which the line's arms add up. The one key of 0.x does not tell two cases with equal files apart. */
function keysOf(line: HistoryLine): PerArm<string> | null {
  if (!line.passes || !line.measured) return null;
  return line.keys ?? (line.key ? perArm((arm) => `${arm} ${line.key} ${line.case}`) : null);
}

function isMeasured({ delta, unmeasured, keys, measured }: HistoryLine): boolean {
  if (unmeasured?.with || unmeasured?.without) return false;
  // The adaptive plan often runs one arm alone, so that its line has no delta though every run was measured.
  return delta !== null || Boolean(keys && (measured?.with || measured?.without));
}

/** A case is shown by a keyed line if it has one, else by a measured one, else by any. */
function replaces(line: HistoryLine, shown: HistoryLine | undefined): boolean {
  if (shown === undefined) return true;
  const rank = (one: HistoryLine): number => one.passes && (one.keys || one.key) ? 2 : isMeasured(one) ? 1 : 0;
  return (rank(line) - rank(shown) || (line.time ?? 0) - (shown.time ?? 0)) >= 0;
}

function resultOf(
  line: HistoryLine,
  planned: HistoryLine | undefined,
  summaries: ReadonlyMap<string, Summary>,
  talliesOf: TalliesOf,
): CaseResult {
  const common = { case: numberOf(line.case), time: line.time };
  const keys = keysOf(line);
  if (keys === null) {
    const means = isMeasured(line) ? line : { with: null, without: null, delta: null };
    const { without, delta } = means;
    return { ...common, with: means.with, without, delta, runs: line.runs, tallies: null, verdict: null };
  }
  const tallies = talliesOf(keys);
  const verdict = verdictOn(line, planned, keys, summaries, talliesOf);
  const means = withDelta(perArm((arm) => passRate(tallies[arm])));
  return { ...common, ...means, runs: tallies.with.attempted, tallies, verdict };
}

/** Each case's sum under its newest keys. `summaries` are those of `latest.json`, which name the plans. */
export function countCases(log: Log, summaries: ReadonlyMap<string, Summary>): CaseCounts {
  const counts = { measured: 0, unmeasured: 0 };
  const newest = new Map<string, HistoryLine>();
  const planned = new Map<string, HistoryLine>();
  const sums = new Map<string, Tally>();
  for (const line of historyLines(log)) {
    counts[isMeasured(line) ? "measured" : "unmeasured"]++;
    if (replaces(line, newest.get(line.case))) newest.set(line.case, line);
    if (line.plan && replaces(line, planned.get(line.case))) planned.set(line.case, line);
    const keys = keysOf(line);
    for (const arm of keys ? ARMS : []) {
      let sum = sums.get(keys![arm]);
      if (!sum) sums.set(keys![arm], sum = { ...NO_RUNS });
      sum.passes += line.passes![arm];
      sum.measured += line.measured![arm];
      sum.attempted += (line.attempted ?? line.measured!)[arm];
    }
  }
  const talliesOf: TalliesOf = (keys) => perArm((arm) => sums.get(keys[arm]) ?? NO_RUNS);
  const latest = [...newest.values()].map((line) => resultOf(line, planned.get(line.case), summaries, talliesOf));
  // Two thirds is not the same float as one less a third.
  const height = ({ delta }: CaseResult): number => Math.round((delta ?? -2) * 1e9);
  return { ...counts, latest: latest.sort((a, b) => height(b) - height(a) || compareText(a.case, b.case)) };
}
