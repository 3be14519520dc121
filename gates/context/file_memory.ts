import type { Section } from "../../core/context/compose.ts";
import { noteSection } from "../../core/context/items.ts";
import type { Project } from "../../core/git/project.ts";
import { aboutFile } from "../../core/memory/decisions/recall.ts";
import { questionsOn } from "../../core/memory/questions/open.ts";

/** What the project remembers about a file. */
export function fileMemory(project: Project, path: string): Section[] {
  return [
    noteSection("The history of the file that you are writing:", aboutFile(project, path)),
    noteSection("Open questions on the file that you are writing:", questionsOn(project, path)),
  ];
}
