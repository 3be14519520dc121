import type { Gate } from "../kit/gate.ts";
import { type Config, SETTINGS } from "./settings.ts";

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
