import { type ConfigOf, REASON_SUFFIX, setting } from "../kit/settings.ts";

export const SETTINGS = {
  user_names: setting("texts", [], 'What the agent calls the user in the third person, besides "the user"'),
  handback_patterns_extra: setting("verbose patterns", [], "More ways of handing a task back"),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;
