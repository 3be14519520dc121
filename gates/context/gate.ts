import { EDIT_TOOLS } from "../../core/host/event.ts";
import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "context",
  summary: "Gives the model the rules and the memory that fit the prompt or the file",
  events: { SessionStart: [], UserPromptSubmit: [], PreToolUse: EDIT_TOOLS, PostToolUse: EDIT_TOOLS, PreCompact: [] },
  settings: SETTINGS,
  passive: true,
  readsDisk: true,
  toleratesBadConfig: true,
  tasks: {
    "write-deferred": { load: () => import("./write_deferred.ts") },
    "write-handoff": { load: () => import("./write_handoff.ts") },
    "mirror": { load: () => import("./mirror.ts") },
  },
  load: () => import("./check.ts"),
};

export default gate;
