import type { Gate } from "../kit/gate.ts";

const gate: Gate = {
  name: "rule-guard",
  summary: "Refuses a tool call that breaks the guard of one of your rules",
  events: { beforeTool: [] },
  // Guards are kept with their rules, in the ledgers.
  settings: {},
  toleratesBadConfig: true,
  readsDisk: true,
  load: () => import("./check.ts"),
};

export default gate;
