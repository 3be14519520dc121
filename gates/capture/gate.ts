import type { Gate } from "../kit/gate.ts";

const gate: Gate = {
  name: "capture",
  summary: "Stores the likely corrections of a session when it ends",
  events: { sessionEnd: [] },
  settings: {},
  passive: true,
  toleratesBadConfig: true,
  tasks: { scan: { load: () => import("./scan.ts") } },
  load: () => import("./check.ts"),
};

export default gate;
