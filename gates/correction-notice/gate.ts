import type { Gate } from "../kit/gate.ts";

const gate: Gate = {
  name: "correction-notice",
  summary: "Reminds the agent to log a correction when you push back",
  events: { prompt: [] },
  settings: {},
  passive: true,
  toleratesBadConfig: true,
  load: () => import("./check.ts"),
};

export default gate;
