import type { Host } from "../host.ts";
import { codexConfigDir, isLoginVariable } from "./environment.ts";
import { CODEX_HOOKS } from "./hooks.ts";
import { CODEX_TOOLS } from "./tools.ts";

export const CODEX: Host = {
  name: "codex",
  title: "Codex CLI",
  // AGENTS.md is no sign, since other clients read it too.
  signs: {
    project: ["AGENTS.override.md", ".codex/config.toml", ".codex/hooks.json", ".codex/skills", ".codex/rules"],
    user: ["config.toml", "auth.json", "hooks.json", "sessions", "AGENTS.md"],
  },
  projectFolder: ".codex",
  skillsFolder: ".agents/skills",
  sendsComments: true,
  callingSession: () => Deno.env.get("CODEX_THREAD_ID"),
  callingPlugin: () => Deno.env.get("PLUGIN_ROOT"),
  userDirVariable: "CODEX_HOME",
  transcriptsFolder: "sessions",
  settingsNames: ["hooks.json", "config.toml"],
  scopes: ["user", "project"],
  hooks: CODEX_HOOKS,
  tools: CODEX_TOOLS,
  userDir: codexConfigDir,
  // No variable marks a hook.
  startedUs: () => Boolean(Deno.env.get("CODEX_THREAD_ID")),
  privacyVariables: [],
  isLoginVariable,
  switchingOff: (program, operands) =>
    program === "codex" ? /\bfeatures disable (?:codex_)?hooks$/.exec(operands)?.[0] : undefined,
  installer: () => import("./install/installer.ts"),
  samples: async () => (await import("./samples.ts")).SAMPLES,
  names: () => import("./names.ts"),
  runner: async () => (await import("./run/runner.ts")).RUNNER,
  loading: () => import("./harness/load.ts"),
  checks: () => import("./checks/checks.ts"),
  transcriptLines: () => import("./transcript/record.ts"),
  transcripts: () => import("./transcript/files.ts"),
};
