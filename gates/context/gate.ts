import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, setting, within } from "../kit/settings.ts";

const SETTINGS = {
  max_chars: setting("integer", 9000, "The most that it adds at one time", { ...GUARDED, ...within(500, 10_000) }),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "context",
  summary: "Gives the model the rules and the memory that fit the prompt or the file",
  events: { sessionStart: [], prompt: [], beforeTool: ["edit"], afterTool: ["edit"], beforeCompaction: [] },
  settings: SETTINGS,
  passive: true,
  readsDisk: true,
  needsFolder: true,
  toleratesBadConfig: true,
  // After a write there is only the mirror to keep, and its pages are in a folder of this name.
  concerns: (event) => event.name !== "afterTool" || event.call.changes.some(({ path }) => path.includes("memory")),
  tasks: {
    "write-deferred": { load: () => import("./private_rules.ts") },
    "write-handoff": { load: () => import("./write_handoff.ts") },
    "mirror": { load: () => import("./mirror.ts") },
  },
  load: () => import("./check.ts"),
};

export default gate;
