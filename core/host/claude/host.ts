import type { Host, Tools } from "../host.ts";
import { insideClaudeCode, isLoginVariable } from "./environment.ts";
import { claudeConfigDir } from "./folders.ts";
import { CLAUDE_HOOKS, otherSender } from "./hooks.ts";
import { currentName, toolCall, usualField } from "./tools.ts";
import type { ToolCall } from "../tool_call.ts";
import { SETTINGS_NAMES, switchingOff } from "./switches.ts";

const TOOLS: Tools = {
  call: toolCall,
  sample(tool, field, text): ToolCall {
    if (tool === null) return toolCall("Write", { file_path: text });
    const name = tool.replace(/^(?:\*|bash)$/i, "Bash");
    return toolCall(name, { [field || usualField(name) || "text"]: text });
  },
  commandIn: ({ input }) => typeof input.command === "string" ? input.command : undefined,
  currentName,
  defaultAgent: "general-purpose",
  subagentModels: "haiku, sonnet or opus",
  everyday: ["Read", "Edit", "MultiEdit", "Write", "Bash", "PowerShell", "Grep", "Glob", "LS"],
  housekeeping: ["TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "ToolSearch"],
  confined: "Agent Edit Glob Grep NotebookEdit Read Skill Task TodoWrite ToolSearch Write".split(" "),
};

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
  tools: TOOLS,
  projectFolder: ".claude",
  skillsFolder: ".claude/skills",
  rulesFolder: ".claude/rules",
  userDir: claudeConfigDir,
  startedUs: insideClaudeCode,
  sessionAround: () => Deno.env.get("CLAUDE_CODE_SESSION_ID"),
  pluginAround: () => Deno.env.get("CLAUDE_PLUGIN_ROOT"),
  userDirVariable: "CLAUDE_CONFIG_DIR",
  privacyVariables: ["DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"],
  isLoginVariable,
  transcriptsFolder: "projects",
  settingsNames: SETTINGS_NAMES,
  switchingOff,
  otherSender,
  async typedWords(prompt): Promise<string | null> {
    const wording = (await import("./transcript/user_text.ts")).readWording(prompt);
    return "text" in wording ? wording.text : null;
  },
  installer: () => import("./install/installer.ts"),
  samples: () => import("./samples.ts"),
  names: () => import("./names.ts"),
  runner: () => import("./run/runner.ts"),
  loading: () => import("./harness/load.ts"),
  checks: () => import("./checks/checks.ts"),
  transcriptLines: () => import("./transcript/record.ts"),
  transcripts: () => import("./transcript/files.ts"),
};
