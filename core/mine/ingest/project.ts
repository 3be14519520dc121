import { checkoutOfGitDir } from "../../base/git/checkout.ts";
import type { Project } from "../../base/git/project.ts";
import { ifReachable } from "../../base/errors.ts";
import { TranscriptReader } from "../../host/transcript/read.ts";
import { transcriptOfSession } from "../archive.ts";
import { projectFinder } from "../scan/session.ts";
import { SessionIndex } from "../sessions.ts";

function firstDir(session: string, index: SessionIndex): string {
  const path = transcriptOfSession(session, index);
  if (path === null) return "";
  for (const { cwd } of new TranscriptReader(path, { outputs: false })) if (cwd) return cwd;
  return "";
}

/** The project in which a session ran, or null. `cwd` is that of one of its records: a queued prompt has none. */
export function projectOfSession(
  session: string,
  cwd: string = "",
  index: SessionIndex = new SessionIndex(),
): Project | null {
  const dir = cwd || firstDir(session, index);
  if (dir !== "") return projectFinder()(dir);
  const [scanned] = index.remarks(session);
  if (!scanned) return null;
  const { project: id, project_name: name } = scanned;
  return { id, name, dir: ifReachable(() => checkoutOfGitDir(id))?.top ?? id.replace(/[\\/]\.git$/, "") };
}
