import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "claim-gate",
  summary: "Refuses a claim of pushed, merged, sent, deployed, verified or tests passing that no tool result proves",
  events: { stop: [] },
  settings: SETTINGS,
  recommended: true,
  load: () => import("./check.ts"),
};

export default gate;
