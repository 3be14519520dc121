import type { Tools } from "../host.ts";
import { unsupported } from "../unsupported.ts";

const { call, commandIn, sample } = unsupported<Tools>("read the tool calls of Codex CLI");

export const CODEX_TOOLS: Tools = {
  call,
  sample,
  commandIn,
  currentName: (tool) => tool,
  defaultAgent: "default",
  everyday: ["Bash", "apply_patch"],
  housekeeping: ["update_plan"],
  confined: ["apply_patch"],
};
