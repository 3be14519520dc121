import type { Gate } from "../kit/gate.ts";
import { concerns } from "./concerns.ts";
import { BUDGET_SECONDS, SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "check-gate",
  summary: "Refuses writes that add secrets, conflict markers or broken JSON or YAML, and runs your own checks",
  events: {
    sessionStart: [],
    beforeTool: ["edit", "shell"],
    afterTool: ["edit", "shell"],
    toolFailed: ["shell"],
    stop: [],
  },
  settings: SETTINGS,
  toleratesBadConfig: true,
  // A command that is stopped needs a moment to end.
  timeoutSeconds: BUDGET_SECONDS + 5,
  readsDisk: true,
  concerns,
  load: () => import("./check.ts"),
};

export default gate;
