import { dirname, join } from "@std/path";
import { realPath } from "../store/paths.ts";
import { entriesOf, kindOf } from "./folders.ts";

/** The Markdown files at any depth. The client follows links here, so a folder may be met twice. */
export function markdownUnder(folder: string, seen: Set<string> = new Set()): string[] {
  if (kindOf(folder) !== "folder" || seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  return (entriesOf(folder) ?? []).flatMap(({ name }) => {
    const path = join(folder, name);
    return name.endsWith(".md") && kindOf(path) === "file" ? [path] : markdownUnder(path, seen);
  });
}

/** The nearest first. */
export function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...ancestorsOf(dirname(folder))];
}
