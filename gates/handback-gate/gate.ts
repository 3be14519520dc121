import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "handback-gate",
  summary: "Refuses an answer that hands the user a task with no reason why only they can do it",
  events: { stop: [] },
  settings: SETTINGS,
  load: () => import("./check.ts"),
};

export default gate;
