import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";
import { invokedSkill, skillReading } from "./sightings.ts";

const gate: Gate = {
  name: "skill-keeper",
  summary: "Learns skills from your work, lists them when a session starts, and archives the unused",
  events: { sessionStart: [], prompt: [], beforeTool: [], stop: [] },
  settings: SETTINGS,
  passive: true,
  readsDisk: true,
  concerns: (event, { config }) =>
    event.name === "sessionStart" || event.name === "stop" ||
    (event.name === "beforeTool" && config.daily_cap !== 0) ||
    invokedSkill(event) !== "" || skillReading(event) !== "",
  tasks: {
    count: { load: () => import("./count.ts") },
    tidy: { load: () => import("./tidy.ts") },
    learn: { load: () => import("./learn.ts") },
  },
  load: () => import("./check.ts"),
};

export default gate;
