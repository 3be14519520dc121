import { passRate, perArm, storedCounts, withDelta } from "./counts.ts";
import type { Decision } from "./decide.ts";
import { pairKey } from "./keys.ts";
import { storeConditions } from "./latest.ts";
import type { Plan } from "./plan.ts";
import { costOf, type Run } from "./run.ts";
import { ruleHashes } from "./trial.ts";

interface CaseSummary {
  name: string;
  summary: Record<string, unknown>;
  /** This invocation's runs of the case, without controls. */
  runs: Run[];
}

/**
 * A decision as `latest.json` and `run --json` hold it, with all that `prune` needs to tell whether it still stands.
 * Each case of a pool has the pool's verdict and counts. `clientModel` is what the user's own client would use now.
 */
export function caseSummaries(decision: Decision, plan: Plan, clientModel: string | null): CaseSummary[] {
  const { subject: { trials }, tallies } = decision;
  return trials.map((trial) => {
    const runs = decision.runs.filter((run) => run.trial.case === trial.case);
    const summary = {
      ...decision.reading,
      ...storedCounts(tallies),
      key: pairKey(trial.keys),
      ablate: trial.conditions.ablate,
      files_sha256: trial.files,
      rules_sha256: ruleHashes(trial),
      ...withDelta(perArm((arm) => passRate(tallies[arm]))),
      status: decision.status,
      why: decision.why,
      spent: runs.length,
      cost_usd: costOf(runs),
      ...trials.length > 1 && { pooled: trials.map((other) => other.case.name) },
      keys: trial.keys,
      ...trial.companyKey !== null && { company: trial.companyKey },
      conditions: storeConditions(trial.conditions, Object.keys(trial.files.with)),
      client_model: clientModel,
      plan: plan.name,
      margin: plan.margin,
      max_runs: plan.maxRuns,
    };
    return { name: trial.case.name, summary, runs: runs.filter((run) => !run.trial.role) };
  });
}
