import { isRoutine } from "../../core/base/git/routine.ts";
import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";
import { mayOpenPullRequest } from "./mention.ts";

const GITHUB = ["github.com", "www.github.com", "api.github.com", "ssh.github.com"];

const SETTINGS = {
  owners: setting("texts", [], "Your logins and organisations. Empty means the users that gh is logged in as", GUARDED),
  hosts: setting("texts", GITHUB, "The hosts on which those owners count", GUARDED),
  note: setting("text", "", "Added to each refusal, before the advice"),
  reason_extra: setting("text", "", "Added to the end of each refusal"),
  exemption_command: setting("argv", [], "A program that may let one literal `gh pr create` through", GUARDED),
};

export type Config = ConfigOf<typeof SETTINGS>;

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
