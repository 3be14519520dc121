// Where a session's words can still be read, and in which project they were said.
import { basename, isAbsolute, join } from "@std/path";
import { ifReachable } from "../base/errors.ts";
import { checkoutOfGitDir } from "../base/git/checkout.ts";
import { type Project, projectOf } from "../base/git/project.ts";
import { lastOfEach, memoized } from "../base/memo.ts";
import { stateDir, statOf } from "../base/store/paths.ts";
import { withHost } from "../host/registry.ts";
import { everyTranscript, hostOfTranscript } from "../host/transcript/every_host.ts";
import { startDirOf } from "../host/transcript/list.ts";
import { readRemarks, type Remark } from "./remarks.ts";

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

/** The project of a recorded working directory, which may be gone. */
export function projectAt(cwd: string): Project {
  // The client's worktrees are soon removed, and then only their path tells whose they were.
  const dir = cwd.split(/[\\/]\.claude[\\/]worktrees[\\/]/)[0]!;
  const found = isAbsolute(dir) ? ifReachable(() => projectOf(dir)) : null;
  return found ?? { id: dir, dir, name: dir && basename(dir) };
}

/** Finds a session by its id, or the start of that. The disk is listed once, at the first question. */
export class SessionIndex {
  #files?: SessionFile[];
  #scanned?: Map<string, Remark[]>;
  /** By the length of the prefix, of which citations use one or two. */
  readonly #byPrefix = memoized((length: number) => Map.groupBy(this.files, ({ session }) => session.slice(0, length)));

  /** Each session's live transcript, else its archived one. */
  get files(): readonly SessionFile[] {
    if (this.#files) return this.#files;
    const live = everyTranscript().map(({ session, path }) => ({ session, path, live: true }));
    return this.#files = lastOfEach([...archived(), ...live], (file) => file.session);
  }

  /** The session with this id, else all those whose id starts so. */
  matching(prefix: string): SessionFile[] {
    if (prefix === "") return [];
    const found = this.#byPrefix(prefix.length).get(prefix) ?? [];
    const exact = found.find(({ session }) => session === prefix);
    return exact ? [exact] : found;
  }

  /** Null when there is none, or when the prefix fits several sessions. */
  transcript(prefix: string): string | null {
    const found = this.matching(prefix);
    return found.length === 1 ? found[0]!.path : null;
  }

  /** What a scan stored of it, which outlives its transcript. An import's remarks have no project, and prove nothing. */
  remarks(prefix: string): Remark[] {
    this.#scanned ??= Map.groupBy(readRemarks().filter(({ project }) => project !== ""), ({ session }) => session);
    if (this.#scanned.has(prefix)) return this.#scanned.get(prefix)!;
    const found = [...this.#scanned].filter(([session]) => prefix !== "" && session.startsWith(prefix));
    return found.length === 1 ? found[0]![1] : [];
  }

  /** Null when nothing tells where it ran. */
  project(prefix: string): Project | null {
    const path = this.transcript(prefix);
    const dir = path && withHost(hostOfTranscript(path), () => startDirOf(path));
    if (dir) return projectAt(dir);
    const [scanned] = this.remarks(prefix);
    if (!scanned) return null;
    const { project: id, project_name: name } = scanned;
    return { id, name, dir: ifReachable(() => checkoutOfGitDir(id))?.top ?? id.replace(/[\\/]\.git$/, "") };
  }
}
