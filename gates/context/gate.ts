import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "context",
  summary: "Gives each conversation the rules mined for its project",
  events: { SessionStart: [] },
  settings: SETTINGS,
  passive: true,
  readsDisk: true,
  toleratesBadConfig: true,
  tasks: { "write-deferred": { load: () => import("./write_deferred.ts") } },
  load: () => import("./check.ts"),
};

export default gate;
