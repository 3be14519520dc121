// Where the client keeps a project's auto-memory.
import { join } from "@std/path";
import { compareText } from "../../../base/text.ts";
import { statOf } from "../../../base/store/paths.ts";

/** The Markdown files under a folder, in order. */
export function pagesIn(folder: string): string[] {
  if (!statOf(folder)?.isDirectory) return [];
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return pagesIn(join(folder, name));
    return /\.md$/i.test(name) ? [join(folder, name)] : [];
  }).sort(compareText);
}
