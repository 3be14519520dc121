import { isRoutine } from "../../core/git/routine.ts";
import { runsCommand, SHELL_TOOLS } from "../../core/host/event.ts";
import type { Gate } from "../kit/gate.ts";
import { mayOpenPullRequest } from "./mention.ts";
import { SETTINGS } from "./settings.ts";

const MCP_TOOLS = ["create_pull_request", "create_pull_request_with_copilot", "createPullRequest", "create_pr"];

const gate: Gate = {
  name: "no-third-party-pr",
  summary: "Refuses to open a pull request on a repository that is not yours",
  events: { PreToolUse: [...SHELL_TOOLS, ...MCP_TOOLS.map((name) => `mcp__*${name}`)] },
  settings: SETTINGS,
  readsDisk: true,
  concerns: async ({ toolName }, { shell }) => !runsCommand(toolName) || !isRoutine(await shell()),
  failsClosed: ({ toolName, toolInput }) => !runsCommand(toolName) || mayOpenPullRequest(String(toolInput.command)),
  load: () => import("./check.ts"),
};

export default gate;
