import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

export const SETTINGS = {
  require_effort: setting("flag", false, "Also refuse a call with no effort", GUARDED),
  require_subagent_type: setting("flag", false, "Also refuse a call with no subagent_type", GUARDED),
  guidance: setting("text", "", "Added to the end of each refusal"),
  route_card: setting("text", "", "Given to the model when a session starts, is cleared or is compacted"),
};

export type Config = ConfigOf<typeof SETTINGS>;
