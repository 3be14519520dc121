import type { Host } from "../host.ts";
import { geminiConfigDir, isLoginVariable } from "./environment.ts";
import { GEMINI_HOOKS } from "./hooks.ts";
import { GEMINI_TOOLS } from "./tools.ts";

export const GEMINI: Host = {
  name: "gemini",
  title: "Gemini CLI",
  // A bare .gemini folder is no sign, since other products of the same maker keep files there.
  signs: {
    project: ["GEMINI.md", ".gemini/settings.json", ".gemini/skills", ".gemini/commands"],
    user: ["settings.json", "projects.json", "GEMINI.md"],
  },
  projectFolder: ".gemini",
  skillsFolder: ".agents/skills",
  sendsComments: true,
  callingSession: () => Deno.env.get("GEMINI_SESSION_ID"),
  userDirVariable: "GEMINI_CLI_HOME",
  transcriptsFolder: "tmp",
  settingsNames: ["settings.json"],
  scopes: ["user", "project"],
  hooks: GEMINI_HOOKS,
  tools: GEMINI_TOOLS,
  userDir: geminiConfigDir,
  startedUs: () => Boolean(Deno.env.get("GEMINI_CLI") || Deno.env.get("GEMINI_SESSION_ID")),
  privacyVariables: [],
  isLoginVariable,
  installer: () => import("./install/installer.ts"),
  samples: async () => (await import("./samples.ts")).SAMPLES,
  names: () => import("./names.ts"),
  runner: async () => (await import("./run/runner.ts")).RUNNER,
  loading: () => import("./harness/load.ts"),
  checks: () => import("./checks/checks.ts"),
  transcriptLines: () => import("./transcript/record.ts"),
  transcripts: () => import("./transcript/files.ts"),
};
