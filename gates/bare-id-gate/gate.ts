import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "bare-id-gate",
  summary: "Refuses an answer that gives a commit, ticket or UUID without saying what it is",
  events: { Stop: [] },
  settings: SETTINGS,
  load: () => import("./check.ts"),
};

export default gate;
