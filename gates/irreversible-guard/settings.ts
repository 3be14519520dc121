import { type ConfigOf, PROTECTED_PATHS, setting } from "../kit/settings.ts";

export const SETTINGS = {
  protected_paths: setting("texts", [], "Further folders that may not be deleted whole", PROTECTED_PATHS),
};

export type Config = ConfigOf<typeof SETTINGS>;
