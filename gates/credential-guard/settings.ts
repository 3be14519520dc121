import { type ConfigOf, GUARDED_PATHS, PROTECTED_PATHS, setting } from "../kit/settings.ts";

export const SETTINGS = {
  allow_paths: setting(
    "texts",
    [],
    "Globs of paths that hold no credentials, from the project's folder",
    GUARDED_PATHS,
  ),
  extra_paths: setting("texts", [], "Globs of further credential paths, from the project's folder", PROTECTED_PATHS),
};

export type Config = ConfigOf<typeof SETTINGS>;
