import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "explicit-subagent-model",
  summary: "Refuses a subagent call that names no model",
  events: { beforeTool: ["subagent"], sessionStart: ["startup", "clear", "compact"] },
  settings: SETTINGS,
  load: () => import("./check.ts"),
};

export default gate;
