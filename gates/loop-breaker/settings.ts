import { type ConfigOf, setting } from "../kit/settings.ts";

export const SETTINGS = {
  max_failures: setting("integer", 3, "Failures in a row after which the same call is refused", {
    guarded: true,
    fault: (value) => value < 1 ? "must be at least 1" : null,
  }),
};

export type Config = ConfigOf<typeof SETTINGS>;
