import { compareText } from "../../base/text.ts";
import {
  type Means,
  passRate,
  type PerArm,
  perArm,
  storedCounts,
  type Tally,
  withDelta,
} from "../../measure/counts.ts";
import { type Verdict, VERDICTS } from "../../measure/plan.ts";
import { type Log, stamp } from "./log.ts";
import { HistoryLine, type Summary } from "../../measure/stored.ts";
import { History, isMeasured } from "../../measure/history.ts";
import { summariesOf } from "../../measure/summaries.ts";
import { talliesOf } from "../../measure/subject.ts";
import type { Root } from "../../base/store/root.ts";
import { storedVerdicts } from "../../measure/tasks/verdicts.ts";

/** The counts and the verdict are null for a case whose lines have no key. */
interface CaseResult extends Means, Record<"passes" | "measured" | "attempted", PerArm<number> | null> {
  /** Its number alone: the rest of its name is made of the correction's words. */
  case: string;
  runs: number | null;
  ts: string | null;
  verdict: Verdict | null;
}

export interface CaseCounts {
  /** These two count lines of history. */
  measured: number;
  unmeasured: number;
  /** The greatest delta first. */
  latest: CaseResult[];
  /** How many of those have each verdict. */
  verdicts: Record<string, number>;
  malformed: number;
}

function numberOf(name: string): string {
  return /^\d+|^[A-Z]\d{4,}(?=-|$)/.exec(name)?.[0] ?? "(unnamed)";
}

function counted(name: string, time: number | null, tallies: PerArm<Tally>, verdict: Verdict | null): CaseResult {
  const means = withDelta(perArm((arm) => passRate(tallies[arm])));
  return { case: name, ...means, runs: tallies.with.attempted, ts: stamp(time), ...storedCounts(tallies), verdict };
}

function resultOf(history: History, line: HistoryLine, { verdict }: Summary): CaseResult {
  const { keys, time, runs } = line;
  const name = numberOf(line.case);
  if (keys !== null) return counted(name, time, talliesOf(history, [{ keys }]), verdict ?? null);
  const { with: score = null, without = null, delta = null } = isMeasured(line) ? line : {};
  const uncounted = { passes: null, measured: null, attempted: null, verdict: null };
  return { case: name, with: score, without, delta, runs, ts: stamp(time), ...uncounted };
}

/** Each case's sum under its newest keys. */
export function countCases(root: Root, log: Log): CaseCounts {
  const counts = { measured: 0, unmeasured: 0 };
  const history = new History(root, (line) => {
    counts[isMeasured(line) ? "measured" : "unmeasured"]++;
    if (line.time === null && line.ts) log.mark("undated");
  }, { path: log.path, lines: log.rows(HistoryLine) });
  const summaries = summariesOf(history);
  const latest = history.cases.map((name) => resultOf(history, history.newest(name)!, summaries.get(name)!));
  for (const { task } of history.taskLines) counts[Object.keys(task.outcomes).length > 0 ? "measured" : "unmeasured"]++;
  for (const found of storedVerdicts(root, history).values()) {
    const tallies = perArm((arm) => ({ ...found[arm], attempted: found[arm].measured, stuck: 0 }));
    latest.push(counted(found.id, found.time, tallies, found.verdict));
  }
  // Two thirds is not the same float as one less a third.
  const height = ({ delta }: CaseResult): number => Math.round((delta ?? -2) * 1e9);
  latest.sort((a, b) => height(b) - height(a) || compareText(a.case, b.case));
  const verdicts = VERDICTS.map((name) => [name, latest.filter(({ verdict }) => verdict === name).length])
    .filter(([, cases]) => cases !== 0);
  return { ...counts, latest, verdicts: Object.fromEntries(verdicts), malformed: log.malformed };
}
