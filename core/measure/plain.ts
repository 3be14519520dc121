// A fixed number of runs in each arm. It can show a signal, and never decides a deletion.
import { ARMS, type Means, type PerArm, perArm, withDelta } from "./counts.ts";
import type { History } from "./history.ts";
import { costOf, inArm, meanScore, type Order, type Run } from "./run.ts";
import type { Runner } from "./runner.ts";
import type { Trial } from "./trial.ts";
import { historyLine, readingFields } from "./records.ts";
import { subjectsOf } from "./subject.ts";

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

/** The runs of a plain pass: by case, `with` before `without`. */
export function plainOrders(trials: readonly Trial[], ablating: boolean, runs: number | undefined): Order[] {
  return trials.flatMap((trial) =>
    (ablating ? ARMS : ["with" as const]).flatMap((arm) =>
      Array.from({ length: runs ?? trial.case.runs }, (_, index) => ({ trial, arm, index }))
    )
  );
}

function summarise(runs: readonly Run[], ablating: boolean): PlainSummary {
  const unmeasured = perArm((arm) => inArm(runs, arm).filter((run) => run.failure));
  return {
    ...withDelta({ with: meanScore(inArm(runs, "with")), without: ablating ? meanScore(inArm(runs, "without")) : 0 }),
    runs: perArm((arm) => inArm(runs, arm).length),
    unmeasured: perArm((arm) => unmeasured[arm].length),
    unmeasured_detail: perArm((arm) => unmeasured[arm][0]?.failure?.reason ?? null),
    cost_usd: costOf(runs),
  };
}

/** Makes the runs and stores each as it ends. `unchecked` gives the reason for each case that has no runs. */
export async function measurePlain(
  runner: Runner,
  history: History,
  trials: readonly Trial[],
  orders: readonly Order[],
  unchecked: ReadonlyMap<string, string>,
): Promise<PlainResult[]> {
  const subjectOf = new Map(subjectsOf(trials).flatMap((subject) => subject.trials.map((trial) => [trial, subject])));
  const lineOf = (trial: Trial, runs: Run[]): Record<string, unknown> =>
    historyLine(runner, trial, runs, readingFields(trial, subjectOf.get(trial)!, null, null));
  const finished = await runner.perform(orders, (run) => history.append([lineOf(run.trial, [run])]));
  history.append(trials.filter((trial) => unchecked.has(trial.case.name)).map((trial) => lineOf(trial, [])));
  const byTrial = Map.groupBy(finished, (run) => run.trial);
  return trials.flatMap((trial) => {
    const { name } = trial.case;
    const runs = byTrial.get(trial) ?? [];
    const reason = unchecked.get(name);
    if (runs.length === 0 && reason === undefined) return [];
    const summary = summarise(runs, trial.conditions.ablate !== "none");
    return [{ name, runs, summary: reason === undefined ? summary : { ...summary, unchecked_reason: reason } }];
  });
}
