import { isRoutine } from "../../core/base/git/routine.ts";
import type { Gate } from "../kit/gate.ts";
import { mayOpenPullRequest } from "./mention.ts";
import { SETTINGS } from "./settings.ts";

const MCP_TOOLS = ["create_pull_request", "create_pull_request_with_copilot", "createPullRequest", "create_pr"];

const gate: Gate = {
  name: "no-third-party-pr",
  summary: "Refuses to open a pull request on a repository that is not yours",
  events: { beforeTool: ["shell", ...MCP_TOOLS.map((name) => `mcp:${name}` as const)] },
  settings: SETTINGS,
  readsDisk: true,
  concerns: async ({ call }, { analysis }) => call.kind !== "shell" || !isRoutine(await analysis()),
  failsClosed: ({ call }) => call.kind !== "shell" || mayOpenPullRequest(call.line),
  load: () => import("./check.ts"),
};

export default gate;
