import type { Host } from "../host.ts";
import { claudeConfigDir, isLoginVariable } from "./environment.ts";
import { CLAUDE_HOOKS, otherSender } from "./hooks.ts";
import { CLAUDE_TOOLS } from "./tools.ts";

const SETTINGS_NAMES = ["settings.json", "settings.local.json"];
const PLUGIN_OFF = /^plugins? (?:disable|uninstall|remove|marketplace remove)(?= .*trimwrit)/;

export const CLAUDE: Host = {
  name: "claude",
  title: "Claude Code",
  signs: {
    project: [
      "CLAUDE.md",
      "CLAUDE.local.md",
      ...["CLAUDE.md", ...SETTINGS_NAMES, "rules", "skills", "agents", "commands"].map((name) => `.claude/${name}`),
    ],
    user: ["CLAUDE.md", "settings.json", "projects", "history.jsonl", ".credentials.json"],
  },
  scopes: ["user", "project", "local"],
  hooks: CLAUDE_HOOKS,
  tools: CLAUDE_TOOLS,
  projectFolder: ".claude",
  skillsFolder: ".claude/skills",
  rulesFolder: ".claude/rules",
  userDir: claudeConfigDir,
  startedUs: () => Boolean(Deno.env.get("CLAUDECODE") || Deno.env.get("CLAUDE_CODE_CHILD_SESSION")),
  callingSession: () => Deno.env.get("CLAUDE_CODE_SESSION_ID"),
  callingPlugin: () => Deno.env.get("CLAUDE_PLUGIN_ROOT"),
  userDirVariable: "CLAUDE_CONFIG_DIR",
  privacyVariables: ["DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"],
  isLoginVariable,
  transcriptsFolder: "projects",
  settingsNames: SETTINGS_NAMES,
  switchingOff: (program, operands) => program === "claude" ? PLUGIN_OFF.exec(operands)?.[0] : undefined,
  otherSender,
  async typedWords(prompt): Promise<string | null> {
    const wording = (await import("./transcript/user_text.ts")).readWording(prompt);
    return "text" in wording ? wording.text : null;
  },
  installer: () => import("./install/installer.ts"),
  samples: async () => (await import("./samples.ts")).SAMPLES,
  names: () => import("./names.ts"),
  runner: async () => (await import("./run/runner.ts")).RUNNER,
  loading: () => import("./harness/load.ts"),
  checks: () => import("./checks/checks.ts"),
  transcriptLines: () => import("./transcript/record.ts"),
  transcripts: () => import("./transcript/files.ts"),
};
