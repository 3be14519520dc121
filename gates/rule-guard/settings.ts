import type { Settings } from "../kit/settings.ts";

/** Guards are kept with their rules, in the ledgers. */
export const SETTINGS: Settings = {};
