import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "promise-gate",
  summary: "After an order not to stop, refuses an answer that ends by putting off the rest",
  events: { prompt: [], stop: [] },
  settings: SETTINGS,
  concerns: (event, context) => event.name !== "stop" || context.state() !== undefined,
  load: () => import("./check.ts"),
};

export default gate;
