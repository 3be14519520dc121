// What a measurement writes down: lines of history, which hold all that is needed to read their runs again.
import { utcStamp } from "../base/time.ts";
import { newUid } from "../base/store/jsonl.ts";
import { perArm, storedCounts, withDelta } from "./counts.ts";
import { pairKey } from "./keys.ts";
import type { Plan } from "./plan.ts";
import { costOf, inArm, meanScore, type Run, tallyOf } from "./run.ts";
import type { Runner } from "./runner.ts";
import type { StoredConditions } from "./stored.ts";
import type { Subject } from "./subject.ts";
import { controlKey, ruleHashes, type Trial } from "./trial.ts";

function answeredBy(runs: readonly Run[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const model of runs.flatMap((run) => Object.keys(run.modelUsage))) {
    counts.set(model, (counts.get(model) ?? 0) + 1);
  }
  return Object.fromEntries(counts);
}

/** The line for some runs of one trial. Its counts are those runs' alone, and a line with none needs no runner. */
export function historyLine(
  runner: Runner | null,
  trial: Trial,
  runs: readonly Run[],
  extra: object = {},
): Record<string, unknown> {
  const { conditions } = trial;
  const tallies = perArm((arm) => tallyOf(inArm(runs, arm)));
  return {
    ts: utcStamp(runner?.startedAt ?? new Date()),
    case: trial.case.name,
    target: Object.keys(trial.files.with),
    target_sha256: trial.files.with,
    ...withDelta(perArm((arm) => arm === "without" && conditions.ablate === "none" ? 0 : meanScore(inArm(runs, arm)))),
    runs: Math.max(tallies.with.attempted, tallies.without.attempted),
    unmeasured: perArm((arm) => tallies[arm].attempted - tallies[arm].measured),
    claude: runner?.options.program,
    model: conditions.model,
    judge_model: conditions.judgeModel,
    answered_by: answeredBy(runs),
    key: pairKey(trial.keys),
    ablate: conditions.ablate,
    files_sha256: trial.files,
    rules_sha256: ruleHashes(trial),
    ...storedCounts(tallies),
    uid: newUid(),
    role: trial.role,
    keys: trial.keys,
    seeded_sha256: perArm((arm) => trial.stages[arm].hash),
    cost_usd: costOf(runs),
    ...runs.some((run) => run.costIncomplete) && { cost_incomplete: true },
    ...runs.some((run) => run.failure?.outage) ? { stopped: "unmeasured" } : {},
    ...extra,
  };
}

export function storedConditions({ case: testCase, conditions, files }: Trial): StoredConditions {
  const { ablate, model, judgeModel: judge_model, threshold, isolated, sandboxNote: sandbox_note } = conditions;
  const place = testCase.workspace && conditions.workspace && { workspace: { mode: conditions.workspace.mode } };
  return { targets: Object.keys(files.with), ablate, model, judge_model, threshold, isolated, sandbox_note, ...place };
}

/** What a line of this trial says of how its runs are read. With no plan they are a fixed count. */
export function readingFields(
  trial: Trial,
  { trials }: Subject,
  plan: Plan | null,
  clientModel: string | null,
): object {
  return {
    ...plan && { plan: plan.name, margin: plan.margin, max_runs: plan.maxRuns },
    ...trials.length > 1 && { pooled_keys: trials.map(({ keys }) => keys) },
    control_keys: trials.map(controlKey),
    conditions: storedConditions(trial),
    company: trial.companyKey,
    client_model: clientModel,
  };
}
