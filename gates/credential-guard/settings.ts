import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

export const SETTINGS = {
  allow_paths: setting("texts", [], "Globs of paths that hold no credentials, from the project's folder", GUARDED),
  extra_paths: setting("texts", [], "Globs of further credential paths, from the project's folder"),
};

export type Config = ConfigOf<typeof SETTINGS>;
