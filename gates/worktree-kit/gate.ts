import { dirname } from "@std/path";
import { resolvedPath } from "../../core/base/git/checkout.ts";
import { isGuarded, isOptedIn, owningCheckout } from "../../core/base/git/worktree_marker.ts";
import { userPath } from "../../core/base/store/paths.ts";
import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, GUARDED_PATHS, setting } from "../kit/settings.ts";

const SETTINGS = {
  roster: setting(
    "text",
    "",
    "A file that lists the repositories that should have the marker, one a line",
    GUARDED_PATHS,
  ),
  ages_file: setting("text", "", "When each worktree was first seen. Default: in the state folder", GUARDED_PATHS),
  link_extra: setting("texts", [], "Globs, on the path or the name, of further ignored files to link", GUARDED),
  postenter_after: setting("argvs", [], "Programs that post-enter runs in the worktree", GUARDED),
  session_end_after: setting("argvs", [], "Programs to run when a session ends, with the payload on stdin", GUARDED),
  remote: setting("text", "origin", "The remote to fetch from and push to", {
    ...GUARDED,
    fault: (name) => /^[^\s-]\S*$/.test(name) ? null : "must be the name of a remote",
    limits: { pattern: "^[^\\s-]\\S*$" },
  }),
};

export type Config = ConfigOf<typeof SETTINGS>;

/** A command with none of these cannot name a file outside the folder that it starts in. */
const REACHES_OUT = /[/~$`]|\b(cd|pushd)\b/;

const gate: Gate = {
  name: "worktree-kit",
  summary: "Keeps edits out of the main checkout, sets worktrees up and merges finished ones",
  events: { sessionStart: ["startup"], beforeTool: ["edit", "shell"], sessionEnd: [] },
  settings: SETTINGS,
  readsDisk: true,
  needsFolder: true,
  toleratesBadConfig: true,
  async concerns({ name, call, cwd }, { analysis }): Promise<boolean> {
    if (name !== "beforeTool") return true;
    if (call.kind !== "shell") {
      return call.changes.some(({ path }) => isGuarded(owningCheckout(dirname(resolvedPath(userPath(cwd, path))))));
    }
    return (REACHES_OUT.test(call.line) || isOptedIn(owningCheckout(cwd))) && (await analysis()).writes.length > 0;
  },
  trustables: async (projectDir) => (await import("./script.ts")).trustables(projectDir),
  tasks: {
    "post-enter": {
      summary: "Bring a new worktree up to date, link local files into it and install its packages",
      load: () => import("./post_enter.ts"),
    },
    report: { summary: "List what each worktree holds that exists nowhere else", load: () => import("./report.ts") },
    "session-end": { load: () => import("./session_end.ts") },
    "show-notices": { load: () => import("./notices.ts") },
  },
  load: () => import("./check.ts"),
};

export default gate;
