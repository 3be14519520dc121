import { isRoutine } from "../../core/git/routine.ts";
import type { Gate } from "../kit/gate.ts";
import { mayOpenPullRequest } from "./mention.ts";
import { SETTINGS } from "./settings.ts";

const MCP_TOOLS = ["create_pull_request", "create_pull_request_with_copilot", "createPullRequest", "create_pr"];

const gate: Gate = {
  name: "no-third-party-pr",
  summary: "Refuses to open a pull request on a repository that is not yours",
  events: { PreToolUse: ["Bash", ...MCP_TOOLS.map((name) => `mcp__*${name}`)] },
  settings: SETTINGS,
  readsDisk: true,
  concerns: async ({ toolName }, { shell }) => toolName !== "Bash" || !isRoutine(await shell()),
  failsClosed: ({ toolName, toolInput }) => toolName !== "Bash" || mayOpenPullRequest(String(toolInput.command)),
  load: () => import("./check.ts"),
};

export default gate;
