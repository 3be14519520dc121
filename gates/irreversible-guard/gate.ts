import { isRoutine } from "../../core/git/routine.ts";
import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "irreversible-guard",
  summary: "Refuses git commands that cannot be undone, and deleting the project or the home folder",
  events: { PreToolUse: ["Bash"] },
  settings: SETTINGS,
  readsDisk: true,
  toleratesBadConfig: true,
  concerns: async (_event, { shell }) => !isRoutine(await shell()),
  load: () => import("./check.ts"),
};

export default gate;
