import type { Project } from "../../../base/git/project.ts";
import { statOf } from "../../../base/store/paths.ts";
import { indexPath } from "./stored.ts";

/**
 * A few ingested passages that fit the query, each headed by its file and line, or none. They are read from the
 * checkout `top` as it is now. An `id` lasts as long as its passage's text.
 */
export async function documentsFor(
  project: Project,
  query: string,
  top: string = project.dir,
): Promise<{ id: string; text: string }[]> {
  if (statOf(indexPath(project)) === null) return [];
  const { findPassages } = await import("./find.ts");
  return (await findPassages(project, query, top)).map(({ id, file, line, headings, text }) => ({
    id,
    text: `${file}:${line}${headings.length > 0 ? ` (${headings.slice(-2).join(" > ")})` : ""}\n${text}`,
  }));
}
