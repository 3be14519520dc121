import { basename, join } from "@std/path";
import { statOf } from "../../../base/store/paths.ts";
import type { ReadOptions, TranscriptFile, TranscriptFormat } from "../../transcript/format.ts";
import { fileByHeader, pathsIn, RecordReader, redactedRecords } from "../../transcript/forwards.ts";
import { firstRecord, textOf } from "../../transcript/records.ts";
import { replayEntries } from "../../transcript/replay.ts";
import { geminiConfigDir } from "../environment.ts";
import { EVENTS } from "../hooks.ts";
import { toolCall } from "../tools.ts";
import { projectRootOf, wasTyped } from "./project.ts";
import { Chat, isHeader, ownerOf, parseLine, wordsOf } from "./record.ts";

export { isClientText, isHeader } from "./record.ts";

export function transcriptsDir(configDir: string = geminiConfigDir()): string {
  return join(configDir, "tmp");
}

function filesAt(path: string): TranscriptFile[] {
  // Resuming a chat of the older format, which is one JSON value, copies it into the newer.
  if (!/\.jsonl?$/.test(path) || (path.endsWith(".json") && statOf(`${path}l`))) return [];
  return fileByHeader(path, (header) => isHeader(header) ? ownerOf(header, path) : null);
}

export function transcriptAt(path: string): TranscriptFile[] {
  return filesAt(path).filter(({ agentId }) => !agentId);
}

export function allTranscripts(subagents: boolean, configDir?: string): TranscriptFile[] {
  return pathsIn(transcriptsDir(configDir)).flatMap((project) => pathsIn(join(project, "chats")))
    .flatMap((path) => basename(path).includes(".json") ? [path] : subagents ? pathsIn(path) : [])
    .flatMap(filesAt).filter(({ agentId }) => subagents || !agentId);
}

export class TranscriptReader extends RecordReader {
  constructor(path: string, { from }: ReadOptions = {}) {
    super(path, from, parseLine, (start) => new Chat(path, firstRecord(path), projectRootOf(path), start));
  }
}

/** A copy is read away from the project's other files, so it takes along what they say. */
export const redactedLines: TranscriptFormat["redactedLines"] = (path, from, hide) => {
  const session = textOf(firstRecord(path)?.sessionId);
  return redactedRecords(path, from, hide, (bytes) => {
    const record = parseLine(bytes);
    if (typeof record === "string") return record;
    if (isHeader(record)) return { ...record, cwd: projectRootOf(path) };
    const typed = record.type === "user" && wasTyped(path, session, wordsOf(record), textOf(record.timestamp));
    return typed ? { ...record, typed } : record;
  });
};

export const pastEventsOf: TranscriptFormat["pastEventsOf"] = (entries, path) =>
  replayEntries(entries, path, { names: EVENTS, noCall: toolCall("", {}), canAsk: true });
