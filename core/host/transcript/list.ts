import { basename, isAbsolute, join } from "@std/path";
import { isSystemError } from "../../base/errors.ts";
import { compareText } from "../../base/text.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { isInside, realPath, statOf } from "../../base/store/paths.ts";
import { claudeConfigDir } from "../claude/folders.ts";
import { TranscriptReader } from "./read.ts";

export interface TranscriptFile {
  path: string;
  session: string;
  /** Set for a subagent's file. */
  agentId: string;
  size: number;
  /** Milliseconds since the epoch. */
  modified: number;
}

export interface TranscriptFilter {
  /** Any folder of a project. Keeps the sessions started in its repository, subfolders and worktrees included. */
  project?: string;
  /** Keeps the files written to since then. Their first entries may be older. */
  since?: Date;
  subagents?: boolean;
  /** Default: the user's Claude config folder. */
  configDir?: string;
}

/** The folder that holds every project's transcripts. */
export function transcriptsDir(configDir: string = claudeConfigDir()): string {
  return join(configDir, "projects");
}

function pathsIn(folder: string): string[] {
  return statOf(folder)?.isDirectory ? [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name)) : [];
}

function fileAt(path: string, session: string, agentId: string): TranscriptFile[] {
  const info = statOf(path);
  return info?.isFile ? [{ path, session, agentId, size: info.size, modified: info.mtime?.getTime() ?? 0 }] : [];
}

function filesAt(path: string, subagents: boolean): TranscriptFile[] {
  const name = basename(path, ".jsonl");
  if (!path.endsWith(".jsonl")) return subagents ? subagentsAt(join(path, "subagents"), name) : [];
  // Older clients kept subagents' files beside the sessions'.
  if (name.startsWith("agent-")) return subagents ? subagentsAt(path, "") : [];
  return fileAt(path, name, "");
}

/** The session's transcript at this path: none when it is missing or a subagent's. */
export function transcriptAt(path: string): TranscriptFile[] {
  return filesAt(path, false);
}

function subagentsAt(path: string, session: string): TranscriptFile[] {
  const agentId = /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1];
  return agentId ? fileAt(path, session, agentId) : pathsIn(path).flatMap((inner) => subagentsAt(inner, session));
}

/** The folder that a session started in, or "". The name of its transcript's folder is lossy, so records tell. */
function startDirOf(path: string): string {
  for (const { cwd } of new TranscriptReader(path, { outputs: false })) if (cwd) return cwd;
  return "";
}

function memberOf(project: string): (file: TranscriptFile) => boolean {
  const [folder, repository] = [realPath(project), checkoutAt(project)?.commonDir];
  return ({ path }) => {
    try {
      const dir = startDirOf(path);
      if (!isAbsolute(dir)) return false;
      return repository ? checkoutAt(dir)?.commonDir === repository : isInside(folder, realPath(dir));
    } catch (error) {
      // Another project's folder may be closed to this user.
      if (isSystemError(error)) return false;
      throw error;
    }
  };
}

/** Transcripts, the least recently written first, so that an original usually comes before its forks. */
export function listTranscripts(
  { project, since, subagents = false, configDir }: TranscriptFilter = {},
): TranscriptFile[] {
  const files = pathsIn(transcriptsDir(configDir)).flatMap(pathsIn).flatMap((path) => filesAt(path, subagents))
    .filter(({ modified }) => since === undefined || modified >= since.getTime())
    .sort((a, b) => a.modified - b.modified || compareText(a.path, b.path));
  return project === undefined ? files : files.filter(memberOf(project));
}
