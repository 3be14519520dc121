import { join } from "@std/path";
import type { Project } from "../../../base/git/project.ts";
import { memoryFolder } from "../../paths.ts";

/** The passages of every document as last ingested, from which the index is built. */
export function passagesPath(project: Project): string {
  return join(memoryFolder(project), "documents.json");
}

export function indexPath(project: Project): string {
  return join(memoryFolder(project), "documents.index");
}

/** What the index keeps of a passage: enough to find it again in its file. */
export interface Pointer {
  file: string;
  print: string;
}

export function pointerKey(position: number): string {
  return `@${position}`;
}
