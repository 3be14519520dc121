// The host's headless run. Importing it loads that part of the host.
import type { CopyFiles, SpendingUnit } from "./client.ts";
import { currentPart, functionsOf } from "./registry.ts";

export const {
  checkModel,
  clientFor,
  defaultModel,
  judgeModelIn,
  loginSource,
  loginTrustables,
  stageHarness,
} = await functionsOf("runner");

export function copyFiles(): CopyFiles {
  return currentPart("runner").COPY_FILES;
}

export function spendingUnit(): SpendingUnit {
  return currentPart("runner").UNIT;
}

export function defaultJudgeModel(): string {
  return currentPart("runner").DEFAULT_JUDGE_MODEL;
}
