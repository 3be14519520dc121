import { isRoutine } from "../../core/git/routine.ts";
import { SHELL_TOOLS } from "../../core/host/event.ts";
import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "irreversible-guard",
  summary: "Refuses git commands and deletions that lose work for good",
  events: { PreToolUse: SHELL_TOOLS },
  settings: SETTINGS,
  readsDisk: true,
  toleratesBadConfig: true,
  concerns: async (_event, { shell }) => !isRoutine(await shell()),
  load: () => import("./check.ts"),
};

export default gate;
