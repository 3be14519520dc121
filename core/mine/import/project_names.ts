// claude-adapt-rules names a project either `app` or `home-dev-src-app`, and knows nothing else about it.
import { join } from "@std/path";
import { ifReachable } from "../../base/errors.ts";
import { type Project, projectOf } from "../../base/git/project.ts";
import { projectOfSession, SessionIndex } from "../sessions.ts";

/** A path as the client spells it in the name of a transcript folder, less the leading hyphen. */
function flat(path: string): string {
  return path.replace(/[^A-Za-z0-9]/g, "-").replace(/--claude-worktrees-.*/, "").replace(/^-+/, "").toLowerCase();
}

function subfolders(dir: string): string[] {
  return ifReachable(() =>
    [...Deno.readDirSync(dir)].filter(({ isFile }) => !isFile).map(({ name }) => join(dir, name))
  ) ?? [];
}

/** A hyphen may stand for a slash, a dot or itself, and only the disk can tell which. */
function foldersSpelt(name: string, under: string): string[] {
  return subfolders(under).flatMap((dir) =>
    flat(dir) === name
      ? [dir]
      : name.startsWith(`${flat(dir)}-`) && flat(dir) !== flat(under)
      ? foldersSpelt(name, dir)
      : []
  );
}

/** Finds the project that a name means, given sessions that ran in it. Null when that cannot be told. */
export type ProjectFinder = (name: string, sessions: readonly string[]) => Project | null;

export function projectFinder(index: SessionIndex = new SessionIndex()): ProjectFinder {
  const bySession = new Map<string, Project | null>();
  const byPath = new Map<string, Project | null>();
  return (written, sessions) => {
    const name = flat(written);
    for (const session of sessions) {
      if (!bySession.has(session)) bySession.set(session, projectOfSession(session, "", index));
      const project = bySession.get(session);
      if (project && [flat(project.name), flat(project.dir)].includes(name)) return project;
    }
    if (!byPath.has(name)) {
      // `app` alone is a name, even where there is an /app.
      const [dir, other] = name.includes("-") ? foldersSpelt(name, "/") : [];
      byPath.set(name, dir !== undefined && other === undefined ? projectOf(dir) : null);
    }
    return byPath.get(name) ?? null;
  };
}
