import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "rule-guard",
  summary: "Refuses a tool call that breaks the guard of one of your rules",
  events: { beforeTool: [] },
  settings: SETTINGS,
  toleratesBadConfig: true,
  readsDisk: true,
  load: () => import("./check.ts"),
};

export default gate;
