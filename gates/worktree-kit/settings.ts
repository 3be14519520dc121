import { type ConfigOf, GUARDED, GUARDED_PATHS, setting } from "../kit/settings.ts";

export const SETTINGS = {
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
  }),
};

export type Config = ConfigOf<typeof SETTINGS>;
