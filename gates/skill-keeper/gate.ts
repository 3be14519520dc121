import type { Gate } from "../kit/gate.ts";
import { DEFAULT_LIMITS as LIMITS } from "../../core/deliver/skills/limits.ts";
import { type ConfigOf, GUARDED, setting, within } from "../kit/settings.ts";
import { invokedSkill, skillReading } from "./skill_use.ts";

// A project's config could otherwise spend the user's money, or archive skills that belong to every project.
const SHARED = { ...GUARDED, ...within(1) };

const SETTINGS = {
  daily_cap: setting("integer", 0, "The most model calls in a day. At 0, nothing is learned", GUARDED),
  model: setting("text", "", "The reflector's full model id. When empty, the one that your claude uses", GUARDED),
  reflect_every: setting("integer", 50, "Tool calls between two reflections", SHARED),
  curate_every: setting("integer", 250, "Tool calls between two passes that fold near-duplicates", SHARED),
  probation_project: setting("integer", LIMITS.probation_project, "Requests before a skill is judged", within(1)),
  probation_global: setting("integer", LIMITS.probation_global, "The same for a global skill", SHARED),
  capacity_project: setting("integer", LIMITS.capacity_project, "The most used skills past probation", within(1)),
  capacity_global: setting("integer", LIMITS.capacity_global, "The same for global skills", SHARED),
  graduation_suspended: setting("flag", LIMITS.graduation_suspended, "Keep skills that were never used or viewed"),
  index_suspended: setting("flag", LIMITS.index_suspended, "Do not list learned skills when a session starts"),
  index_width: setting("integer", LIMITS.index_width, "Characters of each description in the index", within(10)),
  body_lines: setting("integer", LIMITS.body_lines, "The most non-blank lines in a skill's body", SHARED),
  description_length: setting("integer", LIMITS.description_length, "The most characters in a description", SHARED),
  snapshots: setting("integer", LIMITS.snapshots, "How many snapshots are kept", SHARED),
};

export type Config = ConfigOf<typeof SETTINGS>;

/** The session's count of tool calls when it was last added to the project's, and when a reflection last started. */
export interface State {
  added: number;
  reflected: number;
}

const gate: Gate = {
  name: "skill-keeper",
  summary: "Learns skills from your work, lists them when a session starts, and archives the unused",
  events: { sessionStart: [], prompt: [], beforeTool: [], stop: [] },
  settings: SETTINGS,
  passive: true,
  onlyCounts: { beforeTool: [] },
  readsDisk: true,
  concerns: (event, { config }) =>
    event.name === "sessionStart" || event.name === "stop" ||
    (event.name === "beforeTool" && config.daily_cap !== 0) ||
    invokedSkill(event) !== "" || skillReading(event) !== "",
  tasks: {
    count: { load: () => import("./count.ts") },
    tidy: { load: () => import("./start.ts") },
    learn: { load: () => import("./learn.ts") },
  },
  load: () => import("./check.ts"),
};

export default gate;
