import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, REASON_SUFFIX, setting } from "../kit/settings.ts";

const SETTINGS = {
  id_patterns_extra: setting("patterns", [], "More families of ids, each matched against a whole token"),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;

/** Every key has the first, and every sha and UUID the second. */
const PART_OF_AN_ID = /-\d|[\da-fA-F]{7}/;

const gate: Gate = {
  name: "bare-id-gate",
  summary: "Refuses an answer that gives a commit, ticket or UUID without saying what it is",
  events: { stop: [] },
  settings: SETTINGS,
  concerns: async (_event, { config, message }) =>
    (config as Config).id_patterns_extra.length > 0 || PART_OF_AN_ID.test(await message()),
  load: () => import("./check.ts"),
};

export default gate;
