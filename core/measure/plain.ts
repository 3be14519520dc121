// The plainest strategy: a fixed number of runs in each arm. It can show a signal, and never decides a deletion.
import { ARMS, type Means, type PerArm, perArm } from "./counts.ts";
import {
  costOf,
  historyLine,
  inArm,
  meanScores,
  type Order,
  readingFields,
  type Run,
  runCases,
  unmeasuredIn,
} from "./run.ts";
import type { Session } from "./session.ts";
import { subjectsOf } from "./subject.ts";
import type { Trial } from "./trial.ts";

export interface PlainSummary extends Means {
  runs: PerArm<number>;
  unmeasured: PerArm<number>;
  /** Why the first unmeasured run of the arm was. */
  unmeasured_detail: PerArm<string | null>;
  unchecked_reason?: string;
  cost_usd: number;
}

export interface PlainResult {
  name: string;
  summary: PlainSummary;
  runs: Run[];
}

/** By case, `with` before `without`. */
export function plainOrders(trials: readonly Trial[], runs: number | undefined): Order[] {
  return trials.flatMap((trial) =>
    (trial.conditions.ablate === "none" ? ["with" as const] : ARMS).flatMap((arm) =>
      Array.from({ length: runs ?? trial.case.runs }, (_, index) => ({ trial, arm, index }))
    )
  );
}

function summarise(trial: Trial, runs: readonly Run[]): PlainSummary {
  return {
    ...meanScores(trial, runs),
    runs: perArm((arm) => inArm(runs, arm).length),
    unmeasured: unmeasuredIn(runs),
    unmeasured_detail: perArm((arm) => inArm(runs, arm).find((run) => run.failure)?.failure?.reason ?? null),
    cost_usd: costOf(runs),
  };
}

/** Makes the runs and stores each as it ends. `unchecked` gives the reason for each case that has no runs. */
export async function measurePlain(
  session: Session,
  trials: readonly Trial[],
  orders: readonly Order[],
  unchecked: ReadonlyMap<string, string>,
): Promise<PlainResult[]> {
  const subjectOf = new Map(subjectsOf(trials).flatMap((subject) => subject.trials.map((trial) => [trial, subject])));
  const readingOf = (trial: Trial): object => readingFields(trial, subjectOf.get(trial)!, null, null);
  const finished = await runCases(session, orders, ({ trial }) => readingOf(trial));
  for (const trial of trials) {
    if (unchecked.has(trial.case.name)) session.store({ ...historyLine(trial), ...readingOf(trial) });
  }
  const byTrial = Map.groupBy(finished, (run) => run.trial);
  return trials.flatMap((trial) => {
    const { name } = trial.case;
    const runs = byTrial.get(trial) ?? [];
    const reason = unchecked.get(name);
    if (runs.length === 0 && reason === undefined) return [];
    const summary = summarise(trial, runs);
    return [{ name, runs, summary: reason === undefined ? summary : { ...summary, unchecked_reason: reason } }];
  });
}
