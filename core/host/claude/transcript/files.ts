import { basename, join } from "@std/path";
import type { TranscriptFile } from "../../transcript/format.ts";
import { fileAt, pathsIn } from "../../transcript/forwards.ts";
import { claudeConfigDir } from "../environment.ts";

export { pastEventsOf } from "../replay.ts";
export { redactedLines, TranscriptReader } from "./read.ts";

export function transcriptsDir(configDir: string = claudeConfigDir()): string {
  return join(configDir, "projects");
}

function filesAt(path: string, subagents: boolean): TranscriptFile[] {
  const name = basename(path, ".jsonl");
  if (!path.endsWith(".jsonl")) return subagents ? subagentsAt(join(path, "subagents"), name) : [];
  // Older clients kept subagents' files beside the sessions'.
  if (name.startsWith("agent-")) return subagents ? subagentsAt(path, "") : [];
  return fileAt(path, name, "");
}

export function transcriptAt(path: string): TranscriptFile[] {
  return filesAt(path, false);
}

function subagentsAt(path: string, session: string): TranscriptFile[] {
  const agentId = /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1];
  return agentId ? fileAt(path, session, agentId) : pathsIn(path).flatMap((inner) => subagentsAt(inner, session));
}

export function allTranscripts(subagents: boolean, configDir?: string): TranscriptFile[] {
  return pathsIn(transcriptsDir(configDir)).flatMap(pathsIn).flatMap((path) => filesAt(path, subagents));
}

export { isClientText } from "./user_text.ts";

/** Its files have no header. */
export function isHeader(): boolean {
  return false;
}
