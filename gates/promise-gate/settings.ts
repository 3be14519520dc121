import { type ConfigOf, REASON_SUFFIX, setting } from "../kit/settings.ts";

export const SETTINGS = {
  target_patterns_extra: setting("verbose patterns", [], "More patterns that make a prompt an order not to stop"),
  promise_patterns_extra: setting("verbose patterns", [], "More patterns that make a sentence a promise"),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;
