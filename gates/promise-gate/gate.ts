import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, REASON_SUFFIX, setting } from "../kit/settings.ts";

const SETTINGS = {
  target_patterns_extra: setting("verbose patterns", [], "More patterns that make a prompt an order not to stop"),
  promise_patterns_extra: setting("verbose patterns", [], "More patterns that make a sentence a promise"),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "promise-gate",
  summary: "After an order not to stop, refuses an answer that ends by putting off the rest",
  events: { prompt: [], stop: [] },
  settings: SETTINGS,
  concerns: (event, context) => event.name !== "stop" || context.state() !== undefined,
  load: () => import("./check.ts"),
};

export default gate;
