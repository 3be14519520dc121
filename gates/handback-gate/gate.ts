import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, REASON_SUFFIX, setting } from "../kit/settings.ts";

const SETTINGS = {
  user_names: setting("texts", [], 'What the agent calls the user in the third person, besides "the user"'),
  handback_patterns_extra: setting("verbose patterns", [], "More ways of handing a task back"),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "handback-gate",
  summary: "Refuses an answer that hands the user a task with no reason why only they can do it",
  events: { stop: [] },
  settings: SETTINGS,
  load: () => import("./check.ts"),
};

export default gate;
