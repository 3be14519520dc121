import { type PerArm, perArm } from "../../core/measure/counts.ts";
import { inArm, type Run } from "../../core/measure/run.ts";
import type { RunJson } from "../json_measuring.ts";

/** The `arms` of `run --json`. */
export function armsJson(runs: readonly Run[]): PerArm<RunJson[]> {
  return perArm((arm) =>
    inArm(runs, arm).map((run) => ({
      passed: run.passed,
      score: run.score,
      error: run.failure?.reason ?? null,
      unmeasured: run.failure !== null,
      grades: run.grades,
      model: run.trial.conditions.model,
      model_usage: run.modelUsage,
      judge_model: run.judgeUsage && run.trial.conditions.judgeModel,
      judge_model_usage: run.judgeUsage,
      seeded_sha256: run.trial.stages[arm].hash,
      cost_usd: run.costUsd,
    }))
  );
}
