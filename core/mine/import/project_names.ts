// claude-adapt-rules names a project either `app` or `home-dev-src-app`, and knows nothing else about it.
import { join } from "@std/path";
import { type Project, projectOf } from "../../base/git/project.ts";
import { memoized } from "../../base/memo.ts";
import { entriesOf } from "../../base/store/folders.ts";
import type { SessionIndex } from "../sessions.ts";

/** A path as the client spells it in the name of a transcript folder, less the leading hyphen. */
function flat(path: string): string {
  return path.replace(/[^A-Za-z0-9]/g, "-").replace(/--claude-worktrees-.*/, "").replace(/^-+/, "").toLowerCase();
}

/** A hyphen may stand for a slash, a dot or itself, and only the disk can tell which. */
function foldersSpelt(name: string, under: string): string[] {
  const folders = (entriesOf(under) ?? []).filter(({ isFile }) => !isFile).map((entry) => join(under, entry.name));
  return folders.flatMap((dir) => {
    if (flat(dir) === name) return [dir];
    return name.startsWith(`${flat(dir)}-`) && flat(dir) !== flat(under) ? foldersSpelt(name, dir) : [];
  });
}

/** Finds the project that a name means, given sessions that ran in it. Null when that cannot be told. */
export type ProjectFinder = (name: string, sessions: readonly string[]) => Project | null;

export function projectFinder(index: SessionIndex): ProjectFinder {
  const bySession = memoized((session: string) => index.project(session));
  const byPath = memoized((name: string) => {
    // `app` alone is a name, even where there is an /app.
    const found = name.includes("-") ? foldersSpelt(name, "/") : [];
    return found.length === 1 ? projectOf(found[0]!) : null;
  });
  return (written, sessions) => {
    const name = flat(written);
    for (const session of sessions) {
      const project = bySession(session);
      if (project && [flat(project.name), flat(project.dir)].includes(name)) return project;
    }
    return byPath(name);
  };
}
