import { basename, join } from "@std/path";
import { fileAt, pathsIn } from "../../shared/transcript/files.ts";
import type { Cursor, Follower, TranscriptFile } from "../../transcript/format.ts";
import { PromptQueue } from "./queue.ts";

export { parseLine } from "./record.ts";
export { pastEventsOf } from "./replay.ts";
export { isClientText } from "./user_text.ts";

function subagentsAt(path: string, session: string): TranscriptFile[] {
  const agentId = /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1];
  return agentId ? fileAt(path, session, agentId) : pathsIn(path).flatMap((inner) => subagentsAt(inner, session));
}

export function filesAt(path: string, subagents = false): TranscriptFile[] {
  const name = basename(path, ".jsonl");
  if (!path.endsWith(".jsonl")) return subagents ? subagentsAt(join(path, "subagents"), name) : [];
  // Older clients kept subagents' files beside the sessions'.
  if (name.startsWith("agent-")) return subagents ? subagentsAt(path, "") : [];
  return fileAt(path, name, "");
}

export function transcriptsIn(folder: string, subagents: boolean): TranscriptFile[] {
  return pathsIn(folder).flatMap(pathsIn).flatMap((path) => filesAt(path, subagents));
}

export function follow(path: string, from?: Cursor): Follower {
  return new PromptQueue(path, from);
}
