import { join } from "@std/path";
import { slug } from "../base/text.ts";
import type { Project } from "../base/git/project.ts";
import { stateDir } from "../base/store/paths.ts";
import { fingerprint } from "../base/store/session.ts";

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
