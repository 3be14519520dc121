// Where the client keeps a project's auto-memory.
import { join } from "@std/path";
import { compareText } from "../../base/text.ts";
import type { Project } from "../../git/project.ts";
import { projectFolder } from "../../host/project_folder.ts";
import { statOf } from "../../store/paths.ts";

/** It may not exist. Worktrees and subfolders share the main checkout's. */
export function autoMemoryFolder(project: Project): string {
  return join(projectFolder(project.dir), "memory");
}

/** The Markdown files under a folder, in order. */
export function pagesIn(folder: string): string[] {
  if (!statOf(folder)?.isDirectory) return [];
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return pagesIn(join(folder, name));
    return /\.md$/i.test(name) ? [join(folder, name)] : [];
  }).sort(compareText);
}
