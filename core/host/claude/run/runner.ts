export { checkModel, DEFAULT_JUDGE_MODEL, defaultModel, judgeModelIn } from "../models.ts";
export { stageHarness } from "../stage/stage.ts";
export { claudeClient as clientFor } from "./client.ts";
export { loginTrustables } from "./login.ts";
