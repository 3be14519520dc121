// Where the client keeps what belongs to the user.
import { join } from "@std/path";
import type { Project } from "../../base/git/project.ts";
import { homeDir, userPath } from "../../base/store/paths.ts";

/** The folder of the user's own harness and login. It may not exist. */
export function claudeConfigDir(): string {
  return userPath(Deno.cwd(), Deno.env.get("CLAUDE_CONFIG_DIR") || join(homeDir(), ".claude"));
}

const LONGEST_SLUG = 200;

function slugOf(dir: string): string {
  const slug = dir.replace(/[^A-Za-z0-9]/g, "-");
  if (slug.length <= LONGEST_SLUG) return slug;
  let hash = 0;
  for (let at = 0; at < dir.length; at++) hash = Math.imul(hash, 31) + dir.charCodeAt(at) | 0;
  return `${slug.slice(0, LONGEST_SLUG)}-${Math.abs(hash).toString(36)}`;
}

/** Where the client keeps the transcripts and auto-memory of a folder. Two folders may have the same one. */
export function projectFolder(dir: string): string {
  return join(claudeConfigDir(), "projects", slugOf(dir));
}

/** It may not exist. Worktrees and subfolders share the main checkout's. */
export function autoMemoryFolder(project: Project): string {
  return join(projectFolder(project.dir), "memory");
}
