import { relative, resolve, SEPARATOR } from "@std/path";
import { checkoutAt, resolvedPath } from "../../../base/git/checkout.ts";
import type { Project } from "../../../base/git/project.ts";
import { isInside } from "../../../base/store/paths.ts";
import { type Question, readQuestions } from "./stored.ts";

/** A path as it is named in every worktree, with `.` for the top. Null for one outside the project. */
export function projectPath(project: Project, path: string): string | null {
  const real = resolvedPath(resolve(project.dir, path));
  const checkout = checkoutAt(real);
  const top = checkout?.commonDir === project.id ? checkout.top : project.dir;
  return isInside(top, real) ? relative(top, real).replaceAll(SEPARATOR, "/") || "." : null;
}

function covers(outer: string, inner: string): boolean {
  return outer === "." || outer === inner || inner.startsWith(`${outer}/`);
}

/** Whether the question names something in this folder. */
export function isWithin({ paths }: Question, folder: string): boolean {
  return paths.some((named) => covers(folder, named));
}

/** Whether the question names this `projectPath`, or a folder above it. */
export function isAbout({ paths }: Question, path: string): boolean {
  return paths.some((named) => covers(named, path));
}

/** The open questions on a file, oldest first. `path` is absolute, in any worktree, or from the project's top. */
export function questionsOn(project: Project, path: string): { id: string; text: string }[] {
  const open = readQuestions(project).filter(({ status }) => status === "open");
  const file = open.length > 0 ? projectPath(project, path) : null;
  return file === null ? [] : open.filter((question) => isAbout(question, file)).map(({ id, text }) => ({ id, text }));
}
