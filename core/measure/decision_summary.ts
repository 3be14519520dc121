import { passRate, perArm, storedCounts, withDelta } from "./counts.ts";
import type { Decision } from "./decide.ts";
import { type Conditions, pairKey } from "./keys.ts";
import { storeConditions } from "./latest.ts";
import type { Plan } from "./plan.ts";
import { costOf } from "./run.ts";

/** A decision as `latest.json` and `run --json` hold it, with all that `prune` needs to tell whether it still stands. */
export function decisionSummary(decision: Decision, plan: Plan, conditions: Conditions): Record<string, unknown> {
  const { trial, tallies, runs } = decision;
  return {
    ...decision.reading,
    ...storedCounts(tallies),
    key: pairKey(trial.keys),
    ablate: conditions.ablate,
    files_sha256: trial.files,
    rules_sha256: trial.rules,
    ...withDelta(perArm((arm) => passRate(tallies[arm]))),
    status: decision.status,
    spent: runs.length,
    cost_usd: costOf(runs),
    keys: trial.keys,
    conditions: storeConditions(conditions, Object.keys(trial.files.with)),
    plan: plan.name,
    margin: plan.margin,
  };
}
