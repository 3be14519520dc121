// The host's headless run. Importing it loads that part of the host.
import { host } from "./registry.ts";

export const {
  checkModel,
  clientFor,
  COPY_FILES,
  DEFAULT_JUDGE_MODEL,
  defaultModel,
  judgeModelIn,
  loginSource,
  loginTrustables,
  stageHarness,
} = await host.runner();
