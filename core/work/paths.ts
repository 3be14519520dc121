// Where the private records of a project lie, and how they name its files.
import { isAbsolute, join, relative, resolve, SEPARATOR } from "@std/path";
import { withSlashes } from "../base/platform.ts";
import { slug } from "../base/text.ts";
import { checkoutAt, resolvedPath } from "../base/git/checkout.ts";
import type { Project } from "../base/git/project.ts";
import { isInside, stateDir } from "../base/store/paths.ts";
import { fingerprint } from "../base/store/session.ts";
import { host } from "../host/registry.ts";

/** The private folder of what is remembered about a project. Nothing is created: call `ensureStateDir` to write. */
export function memoryFolder(project: Project): string {
  return join(stateDir(), "memory", `${slug(project.name, 4).slice(0, 40) || "project"}-${fingerprint(project.id)}`);
}

/** The log of linked commits. */
export function linksPath(project: Project): string {
  return join(memoryFolder(project), "commits.jsonl");
}

/** Under the state folder. */
export const PLANS_FOLDER = "plans";

export function plansPath(projectId: string): string {
  return join(stateDir(), PLANS_FOLDER, `${fingerprint(projectId)}.jsonl`);
}

export function documentIndexPath(project: Project): string {
  return join(memoryFolder(project), "documents.index");
}

/** Whether an absolute path is a page of the client's auto-memory. It does not touch the disk. */
export function isAutoMemory(path: string): boolean {
  if (!/\.md$/i.test(path)) return false;
  const [owner, folder, page] = relative(join(host.userDir(), "projects"), resolve(path)).split(SEPARATOR);
  return owner !== ".." && folder === "memory" && page !== undefined;
}

/** A path as it is named in every worktree, with `.` for the top. Null for one outside the project. */
export function projectPath(project: Project, path: string): string | null {
  const real = resolvedPath(resolve(project.dir, path));
  const checkout = checkoutAt(real);
  const top = checkout?.commonDir === project.id ? checkout.top : project.dir;
  return isInside(top, real) ? withSlashes(relative(top, real)) || "." : null;
}

/** Whether a path is this folder or lies under it. Each is spelt as `projectPath` gives it, or is absolute. */
export function liesIn(folder: string, path: string): boolean {
  if (folder === ".") return !isAbsolute(path);
  return folder === path || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
