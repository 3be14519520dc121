import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

export const SETTINGS = {
  reviewers: setting("texts", ["trimwrit:reviewer"], "The agent types whose reports count", GUARDED),
};

export type Config = ConfigOf<typeof SETTINGS>;
