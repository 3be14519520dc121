import { dirname, join } from "@std/path";
import { plainText } from "../base/text.ts";
import { stageInstructions } from "../host/stage/instructions.ts";
import { Layout } from "../host/stage/layout.ts";
import { readInstructions, splitFrontMatter } from "../host/stage/markdown.ts";
import { displayPath, isInside, realPath, userPath } from "../store/paths.ts";
import type { Root } from "../store/root.ts";
import { entriesOf, kindOf } from "./folders.ts";

const MEMORY_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

/** The client follows links here, so a folder may be met twice. */
function markdownUnder(folder: string, seen: Set<string>): string[] {
  if (kindOf(folder) !== "folder" || seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  return (entriesOf(folder) ?? []).flatMap(({ name }) => {
    const path = join(folder, name);
    return name.endsWith(".md") && kindOf(path) === "file" ? [path] : markdownUnder(path, seen);
  });
}

function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...ancestorsOf(dirname(folder))];
}

/**
 * The project's rule files that the client loads, in `displayPath` form and each once: the CLAUDE.md files,
 * `.claude/rules` (with `paths:` too), AGENTS.md where no CLAUDE.md says anything, and the prose that these import
 * from inside the project.
 */
export function projectRuleFiles(root: Root): string[] {
  const layout = new Layout(root.dir, []);
  const top = realPath(root.dir);
  const speaks = (path: string): boolean =>
    readInstructions(splitFrontMatter(plainText(layout.textOf(path) ?? "")).body).visible !== "";
  const memory = MEMORY_FILES.map((name) => join(root.dir, name));
  const above = ancestorsOf(top).map((folder) => join(folder, "CLAUDE.md"));
  const starts = [
    ...memory,
    ...[...memory, ...above].some(speaks) ? [] : [join(root.dir, "AGENTS.md")],
    ...markdownUnder(join(root.dir, ".claude", "rules"), new Set()),
    // A link in a cloned repository must not get a key file from elsewhere sent to the model.
  ].filter((path) => kindOf(path) === "file" && (isInside(top, realPath(path)) || /\.md$/i.test(realPath(path))));

  stageInstructions(layout, starts.map((path) => ({ path, text: layout.textOf(path) })));
  const names = new Map<string, string>();
  for (const path of starts) if (!names.has(realPath(path))) names.set(realPath(path), displayPath(root.dir, path));
  for (const { source } of layout.arrivals) {
    const real = realPath(userPath(root.dir, source));
    if (!names.has(real) && isInside(top, real)) names.set(real, displayPath(top, real));
  }
  return [...names.values()];
}
