import { compareText } from "../../base/text.ts";
import { type Means, passRate, type PerArm, perArm, type Tally, withDelta } from "../../measure/counts.ts";
import type { Verdict } from "../../measure/plan.ts";
import type { Log } from "./log.ts";
import { HistoryLine, type Summary } from "../../measure/stored.ts";
import { History, isMeasured } from "../../measure/history.ts";
import { summariesOf } from "../../measure/summaries.ts";
import { talliesOf } from "../../measure/subject.ts";
import type { Root } from "../../base/store/root.ts";
import { storedVerdicts } from "../../measure/tasks/verdicts.ts";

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

function resultOf(history: History, line: HistoryLine, { verdict }: Summary): CaseResult {
  const common = { case: numberOf(line.case), time: line.time };
  if (line.keys === null) {
    const { with: score = null, without = null, delta = null } = isMeasured(line) ? line : {};
    return { ...common, with: score, without, delta, runs: line.runs, tallies: null, verdict: null };
  }
  const tallies = talliesOf(history, [{ keys: line.keys }]);
  const means = withDelta(perArm((arm) => passRate(tallies[arm])));
  return { ...common, ...means, runs: tallies.with.attempted, tallies, verdict: verdict ?? null };
}

/** Each case's sum under its newest keys. */
export function countCases(root: Root, log: Log): CaseCounts {
  const counts = { measured: 0, unmeasured: 0 };
  const history = new History(root, (line) => {
    counts[isMeasured(line) ? "measured" : "unmeasured"]++;
    if (line.time === null && line.ts) log.mark(log.undated);
  }, { path: log.path, lines: log.rows(HistoryLine) });
  const summaries = summariesOf(history);
  const latest = history.cases.map((name) => resultOf(history, history.newest(name)!, summaries.get(name)!));
  for (const { task } of history.taskLines) counts[Object.keys(task.outcomes).length > 0 ? "measured" : "unmeasured"]++;
  for (const found of storedVerdicts(root, history).values()) {
    const tallies = perArm((arm) => ({ ...found[arm], attempted: found[arm].measured, stuck: 0 }));
    const means = withDelta(perArm((arm) => passRate(tallies[arm])));
    const { id, time, verdict } = found;
    latest.push({ case: id, time, ...means, runs: tallies.with.attempted, tallies, verdict });
  }
  // Two thirds is not the same float as one less a third.
  const height = ({ delta }: CaseResult): number => Math.round((delta ?? -2) * 1e9);
  return { ...counts, latest: latest.sort((a, b) => height(b) - height(a) || compareText(a.case, b.case)) };
}
