import { basename, join } from "@std/path";
import type { ReadOptions, TranscriptFile, TranscriptFormat } from "../../transcript/format.ts";
import { fileByHeader, pathsIn, RecordReader, redactedRecords } from "../../transcript/forwards.ts";
import { firstRecord } from "../../transcript/records.ts";
import { replayEntries } from "../../transcript/replay.ts";
import { codexConfigDir } from "../environment.ts";
import { EVENTS } from "../hooks.ts";
import { toolCall } from "../tools.ts";
import { isHeader, ownerOf, parseLine, Rollout } from "./record.ts";

export { isClientText, isHeader } from "./record.ts";

export function transcriptsDir(configDir: string = codexConfigDir()): string {
  return join(configDir, "sessions");
}

function filesAt(path: string): TranscriptFile[] {
  return fileByHeader(path, (header) => isHeader(header) ? ownerOf(header) : null);
}

/** Sessions lie in folders by year, month and day. */
function filesUnder(path: string): TranscriptFile[] {
  return pathsIn(path).flatMap((inner) => {
    const name = basename(inner);
    return /^\d+$/.test(name)
      ? filesUnder(inner)
      : /^(?:rollout-.*\.json|.*\.jsonl)(?:l?\.zst)?$/.test(name)
      ? filesAt(inner)
      : [];
  });
}

export function transcriptAt(path: string): TranscriptFile[] {
  return filesAt(path).filter(({ agentId }) => !agentId);
}

export function allTranscripts(subagents: boolean, configDir: string = codexConfigDir()): TranscriptFile[] {
  return [transcriptsDir(configDir), join(configDir, "archived_sessions")].flatMap(filesUnder)
    .filter(({ agentId }) => subagents || !agentId);
}

export class TranscriptReader extends RecordReader {
  constructor(path: string, { from }: ReadOptions = {}) {
    super(path, from, parseLine, (start) => new Rollout(firstRecord(path), start));
  }
}

export const redactedLines: TranscriptFormat["redactedLines"] = (path, from, hide) =>
  redactedRecords(path, from, hide, parseLine);

export const pastEventsOf: TranscriptFormat["pastEventsOf"] = (entries, path) =>
  replayEntries(entries, path, { names: EVENTS, noCall: toolCall("", {}), canAsk: false });
