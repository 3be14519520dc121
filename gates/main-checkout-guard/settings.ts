import { type ConfigOf, GUARDED, PROTECTED_PATHS, setting } from "../kit/settings.ts";

export const SETTINGS = {
  protected_roots: setting("texts", [], "Repositories that are protected without the marker file", {
    ...GUARDED,
    ...PROTECTED_PATHS,
  }),
  default_branch: setting("text", "", "The branch to protect. Empty means that it is detected", GUARDED),
  note: setting("text", "", "Added to the end of each refusal"),
  remedy_main_checkout: setting("text", "", "Replaces the advice about the main checkout"),
  remedy_default_branch: setting("text", "", "Replaces the advice about the default branch"),
};

export type Config = ConfigOf<typeof SETTINGS>;
