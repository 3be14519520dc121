// What the project remembers that bears on a prompt. A hook asks: nothing here starts a process or loads a schema library.
import type { Project } from "../../base/git/project.ts";
import { search } from "../../base/search/search.ts";
import { unpack } from "../../base/search/table.ts";
import { statOf } from "../../base/store/paths.ts";
import { documentIndexPath } from "../paths.ts";
import { type Recalled, withDecisions } from "./decisions/cache.ts";

const MOST_RECALLED = 3;

/** The newest five decisions in about 500 tokens, under a heading. Null when there is none. */
export async function briefing(project: Project): Promise<string | null> {
  return await withDecisions(project, (table) => unpack<string | null>(table, "@briefing")) ?? null;
}

/** The decisions that fit a prompt, best first. Empty when none fits well. */
export async function recallFor(project: Project, query: string): Promise<Recalled[]> {
  return await withDecisions(project, (table) =>
    search(table, query, { limit: MOST_RECALLED })
      .map(({ position }) => unpack<Recalled>(table, `@decision ${position}`)!)) ?? [];
}

/**
 * A few ingested passages that fit the query, each headed by its file and line, or none. They are read from the
 * checkout `top` as it is now. An `id` lasts as long as its passage's text.
 */
export async function documentsFor(project: Project, query: string, top: string = project.dir): Promise<Recalled[]> {
  if (statOf(documentIndexPath(project)) === null) return [];
  return (await import("./documents/find.ts")).findPassages(project, query, top);
}
