// For the `context` gate: nothing here starts a process or loads a schema library.
import { isAbsolute, relative, SEPARATOR } from "@std/path";
import { checkoutAt, landing } from "../../git/checkout.ts";
import type { Project } from "../../git/project.ts";
import { search } from "../../search/search.ts";
import { unpack } from "../../search/table.ts";
import { type Recalled, withDecisions } from "./cache.ts";
import { companionsOf, describeCompanions } from "./companions.ts";

const MOST_RECALLED = 3;

/** The newest five decisions in about 500 tokens, under a heading. Null when there is none. */
export function briefing(project: Project): string | null {
  return withDecisions(project, (table) => unpack<string | null>(table, "@briefing")) ?? null;
}

/** The decisions that fit a prompt, best first. Empty when none fits well. */
export function recallFor(project: Project, query: string): Recalled[] {
  return withDecisions(project, (table) =>
    search(table, query, { limit: MOST_RECALLED })
      .map(({ position }) => unpack<Recalled>(table, `@decision ${position}`)!)) ?? [];
}

/** The name that git has for a file, in any worktree of the project. Null for a file outside them. */
export function nameInProject(project: Project, absolute: string): string | null {
  const checkout = checkoutAt(absolute);
  if (checkout !== null && checkout.commonDir !== project.id) return null;
  return relative(checkout?.top ?? project.dir, landing(absolute)).replaceAll(SEPARATOR, "/");
}

/** The decision behind a file's last change, and its companions. `path` is absolute, or from the checkout's top. */
export function aboutFile(project: Project, path: string): Recalled[] {
  const name = isAbsolute(path) ? nameInProject(project, path) : path;
  if (name === null) return [];
  const decision = withDecisions(project, (table) => unpack<Recalled>(table, `@file ${name}`));
  const companions = companionsOf(project, name);
  return [
    ...decision ? [decision] : [],
    ...companions.length > 0 ? [{ id: `companions:${name}`, text: describeCompanions(name, companions) }] : [],
  ];
}
