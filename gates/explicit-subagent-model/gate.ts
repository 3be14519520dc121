import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

const SETTINGS = {
  require_effort: setting("flag", false, "Also refuse a call with no effort", GUARDED),
  require_subagent_type: setting("flag", false, "Also refuse a call with no subagent_type", GUARDED),
  guidance: setting("text", "", "Added to the end of each refusal"),
  route_card: setting("text", "", "Given to the model when a session starts, is cleared or is compacted"),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "explicit-subagent-model",
  summary: "Refuses a subagent call that names no model",
  events: { beforeTool: ["subagent"], sessionStart: ["startup", "clear", "compact"] },
  settings: SETTINGS,
  load: () => import("./check.ts"),
};

export default gate;
