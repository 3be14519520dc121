import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "loop-breaker",
  summary: "Refuses a call that has just failed three times unchanged",
  events: { PreToolUse: [], PostToolUse: [], PostToolUseFailure: [], UserPromptSubmit: [] },
  settings: SETTINGS,
  concerns: ({ name }, { state }) =>
    name === "PostToolUseFailure" || Boolean((state() as unknown[] | undefined)?.length),
  load: () => import("./check.ts"),
};

export default gate;
