import { join } from "@std/path";
import { ifReachable } from "../errors.ts";
import { compareText } from "../text.ts";
import { statOf } from "./paths.ts";

function sortedEntries(folder: string): Deno.DirEntry[] {
  return [...Deno.readDirSync(folder)].sort((a, b) => compareText(a.name, b.name));
}

/** A folder's entries by name, and none when there is no folder. It throws for one that cannot be read. */
export function listFolder(folder: string): Deno.DirEntry[] {
  return statOf(folder)?.isDirectory ? sortedEntries(folder) : [];
}

/** For a walk, which a folder that it may not read is no reason to stop: null for that, and for a missing one. */
export function entriesOf(folder: string): Deno.DirEntry[] | null {
  return ifReachable(() => sortedEntries(folder));
}

/** The paths at any depth whose names fit. A link to a folder is not followed. */
export function filesUnder(folder: string, fitting: RegExp): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return filesUnder(join(folder, name), fitting);
    return fitting.test(name) ? join(folder, name) : [];
  });
}

/** What is at the path, links followed. `other` is a pipe, a device, a loop of links, or out of reach. */
export function kindOf(path: string): "file" | "folder" | "missing" | "other" {
  return ifReachable(() => {
    const info = statOf(path);
    return info === null ? "missing" : info.isFile ? "file" : info.isDirectory ? "folder" : "other";
  }) ?? "other";
}
