import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "review-gate",
  summary: "Asks before a commit while the reviewer agent has an open CRITICAL finding",
  events: { PreToolUse: ["Bash"], SubagentStart: [], SubagentStop: [] },
  settings: SETTINGS,
  load: () => import("./check.ts"),
};

export default gate;
