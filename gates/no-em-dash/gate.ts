import { EDIT_TOOLS } from "../../core/host/event.ts";
import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "no-em-dash",
  summary: "Refuses long dashes in the final message and in text written to files",
  events: { Stop: [], PreToolUse: [...EDIT_TOOLS, "Bash"] },
  settings: SETTINGS,
  load: () => import("./check.ts"),
};

export default gate;
