import { type ConfigOf, setting } from "../kit/settings.ts";

export const SETTINGS = {
  max_chars: setting("integer", 9000, "The most that it adds at one time", {
    guarded: true,
    fault: (value) => value >= 500 && value <= 10_000 ? null : "must be from 500 to 10000",
  }),
};

export type Config = ConfigOf<typeof SETTINGS>;
