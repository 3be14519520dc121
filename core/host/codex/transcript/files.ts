import { basename, dirname, join } from "@std/path";
import { fileByHeader, pathsIn } from "../../transcript/files.ts";
import type { Cursor, Follower, TranscriptFile, TranscriptFormat } from "../../transcript/format.ts";
import { firstRecord } from "../../transcript/records.ts";
import { replayEntries } from "../../transcript/replay.ts";
import { EVENTS } from "../hooks.ts";
import { toolCall } from "../tools.ts";
import { isHeader, ownerOf, Rollout } from "./record.ts";

export { isClientText, isHeader, parseLine } from "./record.ts";

export function filesAt(path: string): TranscriptFile[] {
  return fileByHeader(path, (header) => isHeader(header) ? ownerOf(header) : null);
}

/** Sessions lie in folders by year, month and day. */
function filesUnder(path: string): TranscriptFile[] {
  return pathsIn(path).flatMap((inner) => {
    const name = basename(inner);
    if (/^\d+$/.test(name)) return filesUnder(inner);
    return /^(?:rollout-.*\.json|.*\.jsonl)(?:l?\.zst)?$/.test(name) ? filesAt(inner) : [];
  });
}

export function transcriptsIn(folder: string): TranscriptFile[] {
  return [folder, join(dirname(folder), "archived_sessions")].flatMap(filesUnder);
}

export function follow(path: string, from?: Cursor): Follower {
  return new Rollout(firstRecord(path), from);
}

export const pastEventsOf: TranscriptFormat["pastEventsOf"] = (entries, path) =>
  replayEntries(entries, path, { names: EVENTS, noCall: toolCall("", {}), canAsk: false });
