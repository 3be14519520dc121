import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "loop-breaker",
  summary: "Refuses a call that has just failed three times unchanged",
  events: { beforeTool: [], afterTool: [], toolFailed: [], prompt: [] },
  settings: SETTINGS,
  concerns: ({ name }, { state }) => name === "toolFailed" || Boolean((state() as unknown[] | undefined)?.length),
  load: () => import("./check.ts"),
};

export default gate;
