import type { Host } from "../host.ts";
import { insideClaudeCode } from "./environment.ts";
import { claudeConfigDir } from "./folders.ts";
import { CLAUDE_HOOKS } from "./hooks.ts";

export const CLAUDE: Host = {
  hooks: CLAUDE_HOOKS,
  userDir: claudeConfigDir,
  startedUs: insideClaudeCode,
  loading: () => import("./harness/load.ts"),
  checks: () => import("./checks/checks.ts"),
  transcripts: () => import("./transcript/files.ts"),
};
