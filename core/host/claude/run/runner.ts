import type { LoginSource, SpendingUnit } from "../../client.ts";
import { namesCredential, readLogin } from "./login.ts";
import { authStatus } from "./payer.ts";

export { checkModel, DEFAULT_JUDGE_MODEL, defaultModel, judgeModelIn } from "../models.ts";
export { stageHarness } from "../stage/stage.ts";
export { claudeClient as clientFor } from "./client.ts";
export { COPY_FILES } from "./sandbox.ts";
export { loginTrustables } from "./login.ts";

export const UNIT: SpendingUnit = "dollars";

export async function loginSource(program: string, rootDir: string): Promise<LoginSource | null> {
  const login = readLogin(rootDir);
  if (namesCredential(login)) return "named";
  const status = await authStatus(program, login, new AbortController().signal);
  return status && (status.loggedIn ? "stored" : "none");
}
