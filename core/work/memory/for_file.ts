// What the project remembers about a file. A hook asks at each write: nothing here starts a process or loads the ranker.
import { orRefusal, Refusal } from "../../base/errors.ts";
import type { Project } from "../../base/git/project.ts";
import { unpack } from "../../base/search/table.ts";
import { liesIn, projectPath } from "../paths.ts";
import { type Recalled, withDecisions } from "./decisions/cache.ts";
import { companionsOf, describeCompanions } from "./decisions/companions.ts";
import { openQuestions } from "./questions.ts";

export interface FileMemory {
  /** The decision behind each file's last change, and its companions. */
  history: Recalled[];
  /** The open ones, oldest first. */
  questions: Recalled[];
  /** For the user. */
  notices: string[];
}

/** A path is absolute, in any worktree, or from the project's top. Questions that cannot be read cost nothing else. */
export async function fileMemory(project: Project, paths: readonly string[]): Promise<FileMemory> {
  const names = paths.flatMap((path) => projectPath(project, path) ?? []);
  const history: Recalled[] = [];
  for (const name of names) {
    const decision = await withDecisions(project, (table) => unpack<Recalled>(table, `@file ${name}`));
    if (decision) history.push(decision);
    const others = companionsOf(project, name);
    if (others.length > 0) history.push({ id: `companions:${name}`, text: describeCompanions(name, others) });
  }
  const open = orRefusal(() => openQuestions(project));
  if (open instanceof Refusal) return { history, questions: [], notices: [`trimwrit: ${open.message}`] };
  const asked = names.flatMap((name) => open.filter(({ paths }) => paths.some((named) => liesIn(named, name))));
  return { history, questions: asked.map(({ id, text }) => ({ id, text: `${id}: ${text}` })), notices: [] };
}
