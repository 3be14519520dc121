// `latest.json`: the newest summary of each case on Claude Code, for people and their scripts. No verdict is read from it.
import { join } from "@std/path";
import { readText, writeAtomic } from "../base/store/files.ts";
import { statOf } from "../base/store/paths.ts";
import type { Root } from "../base/store/root.ts";
import { passRate, perArm, storedCounts, withDelta } from "./counts.ts";
import type { Decision } from "./decide.ts";
import { pairKey } from "./keys.ts";
import type { Plan } from "./plan.ts";
import { storedConditions } from "./records.ts";
import { writingResults } from "./results_folder.ts";
import { costOf, type Run } from "./run.ts";
import { readIfSound } from "./stored.ts";
import { ruleHashes } from "./trial.ts";
import { host } from "../host/registry.ts";

interface CaseSummary {
  name: string;
  summary: Record<string, unknown>;
  /** This invocation's runs of the case, without controls. */
  runs: Run[];
}

/**
 * A decision as `latest.json` and `run --json` hold it.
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
      conditions: storedConditions(trial),
      client_model: clientModel,
      plan: plan.name,
      margin: plan.margin,
      max_runs: plan.maxRuns,
    };
    return { name: trial.case.name, summary, runs: runs.filter((run) => !run.trial.role) };
  });
}

export function latestPath(root: Root): string {
  return join(root.results, "latest.json");
}

export function isLatestDamaged(root: Root): boolean {
  return statOf(latestPath(root)) !== null && readIfSound(latestPath(root)) === null;
}

/** Replaces these cases' summaries and keeps the others. A file that cannot be read is set aside, not overwritten. */
export function updateLatest(root: Root, summaries: readonly { name: string; summary: object }[]): void {
  if (summaries.length === 0 || host.name !== "claude") return;
  const path = latestPath(root);
  writingResults(root, () => {
    if (isLatestDamaged(root)) Deno.renameSync(path, `${path}.damaged`);
    const earlier: object = JSON.parse(readText(path) ?? "{}");
    const at = new Date().toISOString();
    const merged = {
      ...earlier,
      ...Object.fromEntries(summaries.map(({ name, summary }) => [name, { ...summary, at }])),
    };
    writeAtomic(path, `${JSON.stringify(merged, null, 2)}\n`);
  });
}
