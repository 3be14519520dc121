// What the client keeps beside a project's chats, and a chat itself does not say: its folder, and what a person typed.
import { basename, dirname, join } from "@std/path";
import { attempt, ifReachable, Refusal, unlessFixable } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { statOf } from "../../../base/store/paths.ts";
import { blocksOf, fieldsOf, parseRecord, textOf } from "../../shared/transcript/records.ts";
import type { RawRecord } from "../../transcript/format.ts";

/** The log can keep an earlier session's id after `/clear` or a resume, so a line that is this near in time fits too. */
const NEAR_MS = 60_000;

/** What was typed in the terminal, by its words. With a `fault` it has no lines. */
interface Log {
  lines: Map<string, RawRecord[]>;
  fault?: string;
}

let last: { key: string; log: Log } | undefined;

export function isSubagentFile(path: string): boolean {
  return basename(dirname(dirname(path))) === "chats" && basename(dirname(path)) !== "chats";
}

function folderOf(chat: string): string {
  return dirname(dirname(isSubagentFile(chat) ? dirname(chat) : chat));
}

function textAt(path: string): string {
  return ifReachable(() => readText(path)) ?? "";
}

/** The folder that the chat's session ran in, or "". */
export function projectRootOf(chat: string): string {
  const folder = folderOf(chat);
  const marked = textAt(join(folder, ".project_root")).trim();
  if (marked) return marked;
  const { projects } = fieldsOf(parseRecord(textAt(join(folder, "..", "..", "projects.json"))));
  return Object.entries(fieldsOf(projects)).find(([, name]) => name === basename(folder))?.[0] ?? "";
}

function readLog(path: string): Log {
  return unlessFixable(() => {
    const text = readText(path) ?? "[]";
    const lines = attempt(() => JSON.parse(text));
    if (!Array.isArray(lines)) throw new Refusal("it is not a JSON list");
    return { lines: Map.groupBy(blocksOf(lines), ({ message }) => textOf(message).trim()) };
  }, (why) => ({ lines: new Map(), fault: `${path}, which tells what you typed, cannot be read: ${why}` }));
}

/** The terminal's log for a chat's project. A headless run, a hook and the client itself write nothing there. */
export function logOf(chat: string): Log {
  const path = join(folderOf(chat), "logs.json");
  const info = ifReachable(() => statOf(path));
  const key = [path, info?.size, info?.mtime?.getTime()].join(" ");
  if (last?.key !== key) last = { key, log: readLog(path) };
  return last.log;
}

export function wasTyped(chat: string, session: string, text: string, time: string): boolean {
  return (logOf(chat).lines.get(text) ?? []).some(({ sessionId, timestamp }) =>
    sessionId === session || Math.abs(Date.parse(textOf(timestamp)) - Date.parse(time)) < NEAR_MS
  );
}
