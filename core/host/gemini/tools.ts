import type { Tools } from "../host.ts";
import { unsupported } from "../unsupported.ts";

const { call, commandIn, sample } = unsupported<Tools>("read the tool calls of Gemini CLI");

export const GEMINI_TOOLS: Tools = {
  call,
  sample,
  commandIn,
  currentName: (tool) => tool,
  defaultAgent: "generalist",
  everyday: ["run_shell_command", "read_file", "write_file", "replace"],
  housekeeping: ["write_todos"],
  confined: ["read_file", "write_file", "replace", "activate_skill"],
};
