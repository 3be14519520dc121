import type { Gate } from "../kit/gate.ts";
import { concerns } from "./concerns.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "work-gate",
  summary: "Refuses source writes until you have approved a plan, and then its tests",
  events: {
    sessionStart: ["compact"],
    prompt: [],
    beforeTool: ["edit", "shell", "read", "search"],
    afterTool: ["edit", "shell", "web"],
    toolFailed: ["shell"],
    stop: [],
  },
  settings: SETTINGS,
  readsDisk: true,
  concerns,
  failsClosed: ({ name, call }, config) =>
    config?.strict === true && name === "beforeTool" && (call.kind === "edit" || call.kind === "shell"),
  tasks: { "record-plan": { load: () => import("./record_plan.ts") } },
  load: () => import("./check.ts"),
};

export default gate;
