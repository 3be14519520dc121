// For the `context` gate: nothing here starts a process or loads a schema library.
import type { Project } from "../../../base/git/project.ts";
import { search } from "../../../base/search/search.ts";
import { unpack } from "../../../base/search/table.ts";
import { type Recalled, withDecisions } from "./cache.ts";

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
