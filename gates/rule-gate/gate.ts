import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "rule-gate",
  summary: "Refuses an answer that announces a standing rule and names nothing that enforces it",
  events: { stop: [] },
  settings: SETTINGS,
  readsDisk: true,
  load: () => import("./check.ts"),
};

export default gate;
