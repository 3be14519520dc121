import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

const READ_ONLY = ["Explore", "Plan", "trimwrit:reviewer"].map((agent) => ({ agent, paths: [] }));

function isScope({ agent, paths }: Record<string, unknown>): boolean {
  return typeof agent === "string" && Array.isArray(paths) && paths.every((path) => typeof path === "string");
}

export const SETTINGS = {
  strict: setting("flag", false, "Refuse a write when the gate cannot reach a verdict", GUARDED),
  route: setting("flag", true, "Take the mode from a clearly shaped prompt", GUARDED),
  require_mode: setting("flag", true, "Refuse writes while the session has no mode", GUARDED),
  exempt: setting("texts", [], "Globs of further project files that need no approval", GUARDED),
  subagent_scopes: setting("records", READ_ONLY, "For a type of subagent, the globs that it may write", {
    ...GUARDED,
    fault: (scopes) => scopes.every(isScope) ? null : 'must hold objects such as {"agent": "NAME", "paths": ["GLOB"]}',
  }),
  advise: setting("flag", true, "Report failing tests, a low self-score, reply style and oversized reads"),
  large_read_kb: setting("integer", 100, "A whole-file read above this size is reported"),
};

export type Config = ConfigOf<typeof SETTINGS>;
