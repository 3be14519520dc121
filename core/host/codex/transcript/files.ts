import { basename, dirname, join } from "@std/path";
import { fileByHeader, pathsIn } from "../../shared/transcript/files.ts";
import { firstRecord } from "../../shared/transcript/records.ts";
import { replayer } from "../../shared/transcript/replay.ts";
import type { Cursor, Follower, TranscriptFile } from "../../transcript/format.ts";
import { EVENTS } from "../hooks.ts";
import { toolCall } from "../tools.ts";
import { isHeader, ownerOf, Rollout } from "./record.ts";

export { isClientText, parseLine } from "./record.ts";

export function isOwn(path: string): boolean {
  return isHeader(firstRecord(path) ?? {});
}

export function filesAt(path: string): TranscriptFile[] {
  return fileByHeader(path, (header) => isHeader(header) ? ownerOf(header) : null);
}

/** Sessions lie in folders by year, month and day. */
function rolloutsUnder(path: string): TranscriptFile[] {
  return pathsIn(path).flatMap((inner) => {
    const name = basename(inner);
    if (/^\d+$/.test(name)) return rolloutsUnder(inner);
    return /^(?:rollout-.*\.json|.*\.jsonl)(?:l?\.zst)?$/.test(name) ? filesAt(inner) : [];
  });
}

export function transcriptsIn(folder: string): TranscriptFile[] {
  return [folder, join(dirname(folder), "archived_sessions")].flatMap(rolloutsUnder);
}

export function follow(path: string, from?: Cursor): Follower {
  return new Rollout(firstRecord(path), from);
}

export const pastEventsOf = replayer(EVENTS, toolCall("", {}), { canAsk: false });
