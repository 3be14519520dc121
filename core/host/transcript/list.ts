import { isAbsolute, join } from "@std/path";
import { ifReachable } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { isInside, realPath } from "../../base/store/paths.ts";
import { compareText } from "../../base/text.ts";
import { functionsOf, host } from "../registry.ts";
import type { TranscriptFile } from "./format.ts";
import { TranscriptReader } from "./read.ts";

export type { TranscriptFile };

const format = await functionsOf("transcripts");

/** The folder that holds every project's transcripts. */
export function transcriptsDir(): string {
  return join(host.userDir(), host.transcriptsFolder);
}

/** The session's transcript at this path: none when it is missing or a subagent's. */
export function transcriptAt(path: string): TranscriptFile[] {
  return format.filesAt(path).filter(({ agentId }) => !agentId);
}

export interface TranscriptFilter {
  /** Any folder of a project. Keeps the sessions started in its repository, subfolders and worktrees included. */
  project?: string;
  /** Keeps the files written to since then. Their first entries may be older. */
  since?: Date;
  subagents?: boolean;
}

/** The folder that a session started in, or "". The name of its transcript's folder is lossy, so records tell. */
export function startDirOf(path: string): string {
  for (const { cwd } of new TranscriptReader(path, { outputs: false })) if (cwd) return cwd;
  return "";
}

function memberOf(project: string): (file: TranscriptFile) => boolean {
  const [folder, repository] = [realPath(project), checkoutAt(project)?.commonDir];
  const isOwn = (dir: string): boolean =>
    isAbsolute(dir) && (repository ? checkoutAt(dir)?.commonDir === repository : isInside(folder, realPath(dir)));
  // Another project's folder may be closed to this user.
  return ({ path }) => ifReachable(() => isOwn(startDirOf(path))) ?? false;
}

/** The least recently written first, so that an original usually comes before its forks. */
export function byAge(a: TranscriptFile, b: TranscriptFile): number {
  return a.modified - b.modified || compareText(a.path, b.path);
}

/** The current host's transcripts, by age. Those in an unknown format, whose project is unknown too, go to `onUnknown`. */
export function listTranscripts(
  { project, since, subagents = false }: TranscriptFilter = {},
  onUnknown?: (file: TranscriptFile) => void,
): TranscriptFile[] {
  const all = format.transcriptsIn(transcriptsDir(), subagents)
    .filter(({ agentId, modified }) => (subagents || !agentId) && (since === undefined || modified >= since.getTime()))
    .sort(byAge);
  for (const file of all) if (file.unknown) onUnknown?.(file);
  const files = all.filter(({ unknown }) => !unknown);
  return project === undefined ? files : files.filter(memberOf(project));
}
