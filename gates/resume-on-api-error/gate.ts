import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, GUARDED_PATHS, setting, within } from "../kit/settings.ts";

const DELAY = { ...GUARDED, ...within(0, 86_400) };

/** As a literal, its Unicode classes would be looked up whenever this file is parsed, which is on every hook call. */
const STARTS_WITH_A_WORD = "^\\s*[\\p{L}\\p{N}]";

const RESUME = "Continue where you stopped, and retry the step that the API error cut short";

const SETTINGS = {
  log: setting("text", "", "The log of failures. Default: api-failures.log in the state folder", GUARDED_PATHS),
  vim_mode: setting("flag", false, "Press Escape and i before typing", GUARDED),
  delay_s: setting("integer", 60, "Seconds to wait before resuming", DELAY),
  rate_limit_delay_s: setting("integer", 120, "The same, after a rate limit or an overload", DELAY),
  // It is typed as the user's own prompt.
  text: setting("text", RESUME, "What is typed", {
    ...GUARDED,
    fault: (text) =>
      new RegExp(STARTS_WITH_A_WORD, "u").test(text) && text.length <= 500
        ? null
        : "must start with a letter or a digit, and have at most 500 characters",
    limits: { pattern: STARTS_WITH_A_WORD, maxLength: 500 },
  }),
  held_check: setting("argv", [], "Gets the screen session or the tmux pane. Exit 0 means: type nothing", GUARDED),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "resume-on-api-error",
  summary: "Resumes a session in tmux or screen after an API error that waiting can cure",
  events: { apiError: [], sessionEnd: [] },
  settings: SETTINGS,
  passive: true,
  toleratesBadConfig: true,
  tasks: { resume: { load: () => import("./resume.ts") }, cancel: { load: () => import("./wait.ts") } },
  load: () => import("./check.ts"),
};

export default gate;
