import { basename, join } from "@std/path";
import { kindOf, listFolder } from "../base/store/folders.ts";
import { privateEvals } from "../base/store/private.ts";
import type { Root } from "../base/store/root.ts";
import { compareText } from "../base/text.ts";

/** Where a case is. */
export interface CaseFolder {
  /** The folder's name, by which rules cite the case. */
  name: string;
  /** Absolute. */
  dir: string;
}

export const PROMPT_FILE = "prompt.md";
export const GRADERS_FOLDER = "graders";

const NEVER_CASES = new Set(["results", GRADERS_FOLDER, ".git", "node_modules"]);

/** Every folder under the root's evals, or their private counterpart, that holds a `prompt.md`, sorted by path. Reads no file. */
export function listCases(root: Pick<Root, "evals">): CaseFolder[] {
  const cases: CaseFolder[] = [];
  const seen = new Set<string>();
  // Links are followed last, so that a folder that can be reached both ways keeps its own name.
  const links = [root.evals, privateEvals(root)];
  const visit = (dir: string, real: string): void => {
    if (seen.has(real)) return;
    seen.add(real);
    for (const entry of listFolder(dir)) {
      if (entry.name === PROMPT_FILE && !entry.isDirectory) cases.push({ name: basename(dir), dir });
      else if (NEVER_CASES.has(entry.name)) continue;
      else if (entry.isDirectory) visit(join(dir, entry.name), join(real, entry.name));
      else if (entry.isSymlink) links.push(join(dir, entry.name));
    }
  };
  for (const link of links) if (kindOf(link) === "folder") visit(link, Deno.realPathSync(link));
  return cases.sort((a, b) => compareText(a.dir, b.dir));
}
