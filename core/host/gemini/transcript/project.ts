// What the client keeps beside a project's chats, and a chat itself does not say: its folder, and what a person typed.
import { basename, dirname, join } from "@std/path";
import { ifReachable } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { statOf } from "../../../base/store/paths.ts";
import { blocksOf, fieldsOf, parseRecord, textOf } from "../../shared/transcript/records.ts";

/** The log can keep an earlier session's id after `/clear` or a resume, so a line that is this near in time fits too. */
const NEAR_MS = 60_000;

let last: { key: string; lines: Map<string, Record<string, unknown>[]> } | undefined;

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

/** Whether the terminal's log has these words. A headless run, a hook and the client itself write nothing there. */
export function wasTyped(chat: string, session: string, text: string, time: string): boolean {
  const path = join(folderOf(chat), "logs.json");
  const info = ifReachable(() => statOf(path));
  const key = [path, info?.size, info?.mtime?.getTime()].join(" ");
  if (last?.key !== key) {
    const { lines } = fieldsOf(parseRecord(`{"lines":${textAt(path)}}`));
    last = { key, lines: Map.groupBy(blocksOf(lines), ({ message }) => textOf(message).trim()) };
  }
  return (last.lines.get(text) ?? []).some(({ sessionId, timestamp }) =>
    sessionId === session || Math.abs(Date.parse(textOf(timestamp)) - Date.parse(time)) < NEAR_MS
  );
}
