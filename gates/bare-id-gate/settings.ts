import { type ConfigOf, REASON_SUFFIX, setting } from "../kit/settings.ts";

export const SETTINGS = {
  id_patterns_extra: setting("patterns", [], "More families of ids, each matched against a whole token"),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;
