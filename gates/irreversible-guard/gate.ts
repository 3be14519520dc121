import { isRoutine } from "../../core/base/git/routine.ts";
import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, PROTECTED_PATHS, setting } from "../kit/settings.ts";

const SETTINGS = {
  protected_paths: setting("texts", [], "Further folders that may not be deleted whole", PROTECTED_PATHS),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "irreversible-guard",
  summary: "Refuses git commands and deletions that lose work for good",
  events: { beforeTool: ["shell"] },
  settings: SETTINGS,
  recommended: true,
  readsDisk: true,
  toleratesBadConfig: true,
  concerns: async (_event, { analysis }) => !isRoutine(await analysis()),
  load: () => import("./check.ts"),
};

export default gate;
