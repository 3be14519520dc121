import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "resume-on-api-error",
  summary: "Resumes a session in tmux or screen after an API error that waiting can cure",
  events: { apiError: [], sessionEnd: [] },
  settings: SETTINGS,
  passive: true,
  toleratesBadConfig: true,
  tasks: { resume: { load: () => import("./resume.ts") }, cancel: { load: () => import("./cancel.ts") } },
  load: () => import("./check.ts"),
};

export default gate;
