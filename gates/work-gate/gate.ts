import { EDIT_TOOLS, SHELL_TOOLS } from "../../core/host/event.ts";
import type { Gate } from "../kit/gate.ts";
import { concerns } from "./concerns.ts";
import { SETTINGS } from "./settings.ts";

const WRITERS = [...EDIT_TOOLS, ...SHELL_TOOLS];

const gate: Gate = {
  name: "work-gate",
  summary: "Refuses source writes until you have approved a plan, and then its tests",
  events: {
    SessionStart: ["compact"],
    UserPromptSubmit: [],
    PreToolUse: [...WRITERS, "Read", "Grep"],
    PostToolUse: [...WRITERS, "WebFetch", "WebSearch"],
    PostToolUseFailure: SHELL_TOOLS,
    Stop: [],
  },
  settings: SETTINGS,
  readsDisk: true,
  concerns,
  failsClosed: ({ name, toolName }, config) =>
    config?.strict === true && name === "PreToolUse" && WRITERS.includes(toolName),
  tasks: { "record-plan": { load: () => import("./record_plan.ts") } },
  load: () => import("./check.ts"),
};

export default gate;
