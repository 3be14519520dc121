// The host's headless run. Importing it loads that part of the host.
import { functionsOf } from "./registry.ts";

export const {
  checkModel,
  clientFor,
  copyFiles,
  defaultJudgeModel,
  defaultModel,
  judgeModelIn,
  loginTrustables,
  spendingUnit,
  stageHarness,
} = await functionsOf("runner");
