import { isRoutine } from "../../core/base/git/routine.ts";
import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "irreversible-guard",
  summary: "Refuses git commands and deletions that lose work for good",
  events: { beforeTool: ["shell"] },
  settings: SETTINGS,
  readsDisk: true,
  toleratesBadConfig: true,
  concerns: async (_event, { analysis }) => !isRoutine(await analysis()),
  load: () => import("./check.ts"),
};

export default gate;
