// Where the client keeps a project's auto-memory.
import { join } from "@std/path";
import { compareText } from "../../base/text.ts";
import type { Project } from "../../git/project.ts";
import { claudeConfigDir } from "../../host/config_dir.ts";
import { statOf } from "../../store/paths.ts";

const LONGEST_SLUG = 200;

function slugOf(dir: string): string {
  const slug = dir.replace(/[^A-Za-z0-9]/g, "-");
  if (slug.length <= LONGEST_SLUG) return slug;
  let hash = 0;
  for (let at = 0; at < dir.length; at++) hash = Math.imul(hash, 31) + dir.charCodeAt(at) | 0;
  return `${slug.slice(0, LONGEST_SLUG)}-${Math.abs(hash).toString(36)}`;
}

/** It may not exist. Worktrees and subfolders share the main checkout's. */
export function autoMemoryFolder(project: Project): string {
  return join(claudeConfigDir(), "projects", slugOf(project.dir), "memory");
}

/** The Markdown files under a folder, in order. */
export function pagesIn(folder: string): string[] {
  if (!statOf(folder)?.isDirectory) return [];
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return pagesIn(join(folder, name));
    return /\.md$/i.test(name) ? [join(folder, name)] : [];
  }).sort(compareText);
}
