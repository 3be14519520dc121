// A walk meets folders that it may not read and links that lead nowhere. Neither is a reason to stop.
import { ifReachable } from "../errors.ts";
import { compareText } from "../text.ts";
import { statOf } from "./paths.ts";

/** A folder's entries by name, or null when it cannot be read. */
export function entriesOf(folder: string): Deno.DirEntry[] | null {
  return ifReachable(() => [...Deno.readDirSync(folder)].sort((a, b) => compareText(a.name, b.name)));
}

/** What is at the path, links followed. `other` is a pipe, a device, a loop of links, or out of reach. */
export function kindOf(path: string): "file" | "folder" | "missing" | "other" {
  return ifReachable(() => {
    const info = statOf(path);
    return info === null ? "missing" : info.isFile ? "file" : info.isDirectory ? "folder" : "other";
  }) ?? "other";
}
