import { join, relative } from "@std/path";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import { covers } from "../../core/deliver/guard/paths.ts";

/** Globs start at the project, so a scratch file elsewhere matches none but an absolute one. */
export function matches(globs: readonly string[], path: string, projectDir: string): boolean {
  return globs.some((glob) => covers(glob, { path }, resolvedPath(projectDir), projectDir));
}

/** Where a file's commands run: in the project, or in its counterpart in the worktree that holds the file. */
export function folderFor(path: string, projectDir: string): string {
  const [home, there] = [checkoutAt(projectDir), checkoutAt(path)];
  if (!home || home.commonDir !== there?.commonDir) return projectDir;
  return join(there.top, relative(home.top, resolvedPath(projectDir)));
}
