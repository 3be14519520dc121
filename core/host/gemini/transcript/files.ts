import { basename, join } from "@std/path";
import { statOf } from "../../../base/store/paths.ts";
import { fileByHeader, pathsIn } from "../../shared/transcript/files.ts";
import { firstRecord, textOf } from "../../shared/transcript/records.ts";
import { replayer } from "../../shared/transcript/replay.ts";
import type { Cursor, Follower, RawRecord, TranscriptFile } from "../../transcript/format.ts";
import { EVENTS } from "../hooks.ts";
import { toolCall } from "../tools.ts";
import { logOf, projectRootOf, wasTyped } from "./project.ts";
import { Chat, isHeader, ownerOf, wordsOf } from "./record.ts";

export { isClientText, parseLine } from "./record.ts";

export function isOwn(path: string): boolean {
  return isHeader(firstRecord(path) ?? {});
}

export function filesAt(path: string): TranscriptFile[] {
  // Resuming a chat of the older format, which is one JSON value, copies it into the newer.
  if (!/\.jsonl?$/.test(path) || (path.endsWith(".json") && statOf(`${path}l`))) return [];
  const { fault } = logOf(path);
  return fileByHeader(path, (header) => isHeader(header) ? ownerOf(header, path) : null)
    .map((file) => fault ? { ...file, authorsFault: fault } : file);
}

export function transcriptsIn(folder: string, subagents: boolean): TranscriptFile[] {
  return pathsIn(folder).flatMap((project) => pathsIn(join(project, "chats")))
    .flatMap((path) => basename(path).includes(".json") ? [path] : subagents ? pathsIn(path) : []).flatMap(filesAt);
}

export function follow(path: string, from?: Cursor): Follower {
  return new Chat(path, firstRecord(path), projectRootOf(path), from);
}

/** A copy is read away from the project's other files, so it takes along what they say. */
export function forCopy(path: string): (record: RawRecord) => RawRecord {
  const session = textOf(firstRecord(path)?.sessionId);
  return (record) => {
    if (isHeader(record)) return { ...record, cwd: projectRootOf(path) };
    const typed = record.type === "user" && wasTyped(path, session, wordsOf(record), textOf(record.timestamp));
    return typed ? { ...record, typed } : record;
  };
}

export const pastEventsOf = replayer(EVENTS, toolCall("", {}), { canAsk: true });
