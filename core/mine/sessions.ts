import { basename, join } from "@std/path";
import { withHost } from "../host/registry.ts";
import { everyTranscript, hostOfTranscript } from "../host/transcript/every_host.ts";
import { startDirOf } from "../host/transcript/list.ts";
import { stateDir, statOf } from "../base/store/paths.ts";
import { type Remark, scannedBySession } from "./remarks.ts";
import { checkoutOfGitDir } from "../base/git/checkout.ts";
import type { Project } from "../base/git/project.ts";
import { ifReachable } from "../base/errors.ts";
import { projectFinder } from "./scan/session.ts";

export const ARCHIVE_FOLDER = "archive";

interface SessionFile {
  session: string;
  path: string;
  /** False when only the archive still has it. */
  live: boolean;
}

function archived(): SessionFile[] {
  const folder = join(stateDir(), ARCHIVE_FOLDER);
  const names = statOf(folder) ? Array.from(Deno.readDirSync(folder), ({ name }) => name) : [];
  return names.filter((name) => name.endsWith(".jsonl"))
    .map((name) => ({ session: basename(name, ".jsonl"), path: join(folder, name), live: false }));
}

/** Each session's live transcript, else its archived one. The disk is listed once, at the first question. */
export class SessionIndex {
  #files?: SessionFile[];
  #scanned?: Map<string, Remark[]>;
  /** By the length of the prefix, of which citations use one or two. */
  readonly #byPrefix = new Map<number, Map<string, SessionFile[]>>();

  get files(): readonly SessionFile[] {
    if (this.#files) return this.#files;
    const live = everyTranscript().map(({ session, path }) => ({ session, path, live: true }));
    return this.#files = [...new Map([...archived(), ...live].map((file) => [file.session, file])).values()];
  }

  /** What a scan stored of the one session whose id is or starts with this. */
  remarks(prefix: string): Remark[] {
    const scanned = this.#scanned ??= scannedBySession();
    if (scanned.has(prefix)) return scanned.get(prefix)!;
    const [session, other] = [...scanned.keys()].filter((id) => prefix !== "" && id.startsWith(prefix));
    return session === undefined || other !== undefined ? [] : scanned.get(session)!;
  }

  /** The session with this id, else all those whose id starts so. */
  matching(prefix: string): SessionFile[] {
    const { length } = prefix;
    if (length === 0) return [];
    const groups = this.#byPrefix.get(length) ?? Map.groupBy(this.files, ({ session }) => session.slice(0, length));
    this.#byPrefix.set(length, groups);
    const found = groups.get(prefix) ?? [];
    const exact = found.find(({ session }) => session === prefix);
    return exact ? [exact] : found;
  }
}

/**
 * The live transcript, else the archived one. Null when there is neither, or when the prefix fits several sessions.
 * Pass one index to every call of a loop.
 */
export function transcriptOfSession(sessionOrPrefix: string, index: SessionIndex = new SessionIndex()): string | null {
  const [file, other] = index.matching(sessionOrPrefix);
  return file === undefined || other !== undefined ? null : file.path;
}

function firstDir(session: string, index: SessionIndex): string {
  const path = transcriptOfSession(session, index);
  return path === null ? "" : withHost(hostOfTranscript(path), () => startDirOf(path));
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
