// What the project remembers about a file. A hook asks at each write: nothing here starts a process or loads the ranker.
import { Refusal } from "../../base/errors.ts";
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
  const memory: FileMemory = { history: [], questions: [], notices: [] };
  const names = paths.flatMap((path) => projectPath(project, path) ?? []);
  for (const name of names) {
    const decision = await withDecisions(project, (table) => unpack<Recalled>(table, `@file ${name}`));
    if (decision) memory.history.push(decision);
    const others = companionsOf(project, name);
    if (others.length > 0) memory.history.push({ id: `companions:${name}`, text: describeCompanions(name, others) });
  }
  try {
    const open = openQuestions(project);
    memory.questions = names.flatMap((name) => open.filter(({ paths }) => paths.some((named) => liesIn(named, name))))
      .map(({ id, text }) => ({ id, text: `${id}: ${text}` }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    memory.notices.push(`trimwrit: ${error.message}`);
  }
  return memory;
}
