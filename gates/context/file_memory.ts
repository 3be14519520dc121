import { Refusal } from "../../core/base/errors.ts";
import type { Project } from "../../core/base/git/project.ts";
import { aboutFile } from "../../core/work/memory/decisions/about_file.ts";
import type { Recalled } from "../../core/work/memory/decisions/cache.ts";
import { questionsOn } from "../../core/work/memory/questions/open.ts";

export interface FileMemory {
  history: Recalled[];
  questions: Recalled[];
  /** For the user. */
  notices: string[];
}

/** What the project remembers about a file. Questions that cannot be read cost nothing else. */
export async function fileMemory(project: Project, path: string): Promise<FileMemory> {
  const history = await aboutFile(project, path);
  try {
    const questions = questionsOn(project, path).map(({ id, text }) => ({ id, text: `${id}: ${text}` }));
    return { history, questions, notices: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { history, questions: [], notices: [`trimwrit: ${error.message}`] };
  }
}
