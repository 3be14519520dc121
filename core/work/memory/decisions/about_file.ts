// For the `context` gate at a write: nothing here starts a process or loads the ranker.
import { isAbsolute, relative, SEPARATOR } from "@std/path";
import { checkoutAt, resolvedPath } from "../../../base/git/checkout.ts";
import type { Project } from "../../../base/git/project.ts";
import { unpack } from "../../../base/search/table.ts";
import { type Recalled, withDecisions } from "./cache.ts";
import { companionsOf, describeCompanions } from "./companions.ts";

/** The name that git has for a file, in any worktree of the project. Null for a file outside them. */
export function nameInProject(project: Project, absolute: string): string | null {
  const checkout = checkoutAt(absolute);
  if (checkout !== null && checkout.commonDir !== project.id) return null;
  return relative(checkout?.top ?? project.dir, resolvedPath(absolute)).replaceAll(SEPARATOR, "/");
}

/** The decision behind a file's last change, and its companions. `path` is absolute, or from the checkout's top. */
export async function aboutFile(project: Project, path: string): Promise<Recalled[]> {
  const name = isAbsolute(path) ? nameInProject(project, path) : path;
  if (name === null) return [];
  const decision = await withDecisions(project, (table) => unpack<Recalled>(table, `@file ${name}`));
  const companions = companionsOf(project, name);
  return [
    ...decision ? [decision] : [],
    ...companions.length > 0 ? [{ id: `companions:${name}`, text: describeCompanions(name, companions) }] : [],
  ];
}
