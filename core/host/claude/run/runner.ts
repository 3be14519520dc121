import type { LoginSource, Runner } from "../../client.ts";
import { stageHarness } from "../stage/stage.ts";
import { claudeClient } from "./client.ts";
import { loginTrustables, namesCredential, readLogin } from "./login.ts";
import { checkModel, DEFAULT_JUDGE_MODEL, defaultModel, judgeModelIn } from "./models.ts";
import { authStatus } from "./payer.ts";
import { COPY_FILES } from "./sandbox.ts";

export const RUNNER: Runner = {
  unit: "dollars",
  copyFiles: COPY_FILES,
  stageHarness,
  clientFor: claudeClient,
  checkModel,
  defaultModel,
  defaultJudgeModel: DEFAULT_JUDGE_MODEL,
  judgeModelIn,
  loginTrustables,
  async loginSource(program, rootDir): Promise<LoginSource | null> {
    const login = readLogin(rootDir);
    if (namesCredential(login)) return "named";
    const status = await authStatus({ program, login }, new AbortController().signal);
    return status && (status.loggedIn ? "stored" : "none");
  },
};
