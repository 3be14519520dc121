import type { CopyFiles, Runner } from "../../client.ts";
import { unsupported } from "../../unsupported.ts";

export const { checkModel, clientFor, defaultModel, judgeModelIn, loginSource, loginTrustables, stageHarness } =
  unsupported<Runner>("measure with Gemini CLI");

export const DEFAULT_JUDGE_MODEL = "gemini-3.8-flash";

export const COPY_FILES: CopyFiles = {
  rules: /(?:^|\/)GEMINI\.md$/,
  settings: /(?:^|\/)\.gemini\/settings\.json$/,
  placeholders: [],
};
