import { type ConfigOf, setting } from "../kit/settings.ts";

export const SETTINGS = {
  protected_paths: setting("texts", [], "Further folders that may not be deleted whole"),
};

export type Config = ConfigOf<typeof SETTINGS>;
