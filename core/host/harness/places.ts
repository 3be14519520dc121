import { dirname, join } from "@std/path";
import { realPath } from "../../base/store/paths.ts";
import { entriesOf, kindOf } from "../../base/store/folders.ts";

/** The files at any depth whose names fit. The client follows links here, so a folder may be met twice. */
export function filesUnder(folder: string, fitting: RegExp, seen: Set<string> = new Set()): string[] {
  if (kindOf(folder) !== "folder" || seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  return (entriesOf(folder) ?? []).flatMap(({ name }) => {
    const path = join(folder, name);
    return fitting.test(name) && kindOf(path) === "file" ? [path] : filesUnder(path, fitting, seen);
  });
}

export function markdownUnder(folder: string): string[] {
  return filesUnder(folder, /\.md$/);
}

/** The nearest first. */
export function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...ancestorsOf(dirname(folder))];
}
