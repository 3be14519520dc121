import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, setting, within } from "../kit/settings.ts";

const SETTINGS = {
  max_failures: setting("integer", 3, "Failures in a row after which the same call is refused", {
    guarded: true,
    ...within(1),
  }),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate<Config, unknown[]> = {
  name: "loop-breaker",
  summary: "Refuses a call that has just failed three times unchanged",
  events: { beforeTool: [], afterTool: [], toolFailed: [], prompt: [] },
  settings: SETTINGS,
  concerns: ({ name }, { state }) => name === "toolFailed" || Boolean(state()?.length),
  load: () => import("./check.ts"),
};

export default gate;
