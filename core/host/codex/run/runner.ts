import type { CopyFiles, Runner } from "../../client.ts";
import { unsupported } from "../../unsupported.ts";

export const { checkModel, clientFor, defaultModel, judgeModelIn, loginSource, loginTrustables, stageHarness } =
  unsupported<Runner>("measure with Codex CLI");

export const DEFAULT_JUDGE_MODEL = "gpt-6.1-sol";

export const COPY_FILES: CopyFiles = {
  rules: /(?:^|\/)AGENTS(?:\.override)?\.md$/,
  settings: /(?:^|\/)\.codex\/(?:config\.toml$|hooks\.json$|rules\/)/,
  placeholders: [],
};
