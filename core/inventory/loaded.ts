import { join } from "@std/path";
import * as v from "valibot";
import { plainText } from "../base/text.ts";
import { projectOf } from "../git/project.ts";
import { readSettings, settingsPaths } from "../host/settings.ts";
import { stageInstructions } from "../host/stage/instructions.ts";
import { Layout } from "../host/stage/layout.ts";
import { readInstructions, splitFrontMatter } from "../host/stage/markdown.ts";
import { estimateTokens } from "../host/tokens.ts";
import { autoMemoryFolder } from "../memory/mirror/pages.ts";
import { displayPath, isInside, realPath, userPath } from "../store/paths.ts";
import type { Root } from "../store/root.ts";
import { loadDescriptions } from "./descriptions.ts";
import { kindOf } from "./folders.ts";
import type { IdleImport } from "./imports.ts";
import { loadInstructions, MEMORY_FILES } from "./instructions.ts";
import { type LoadedPiece, textOrNote, type Unreadable } from "./piece.ts";
import { ancestorsOf, markdownUnder } from "./places.ts";

/** What a session that starts in a folder is given. */
export interface LoadedHarness {
  /** The folder, as a real path. */
  dir: string;
  pieces: LoadedPiece[];
  /** The sum of the pieces that are always loaded. It is an estimate, and is to be shown as one. */
  tokens: number;
  idleImports: IdleImport[];
  unreadable: Unreadable[];
}

/** The client cuts the index of its auto-memory off after this many. */
const MEMORY_LINES = 200;

const Texts = v.fallback(v.array(v.string()), []);
const LoadSettings = v.object({
  claudeMdExcludes: Texts,
  autoMemoryEnabled: v.fallback(v.optional(v.boolean()), undefined),
  permissions: v.fallback(v.object({ deny: Texts }), { deny: [] }),
});

/** The index of the auto-memory of a project. It may not exist. */
export function memoryIndex(projectDir: string): string {
  return join(autoMemoryFolder(projectOf(projectDir)), "MEMORY.md");
}

/** The estimate for the part of such an index that is loaded. */
export function memoryTokens(text: string): number {
  return estimateTokens(text.split("\n", MEMORY_LINES).join("\n"));
}

function loadMemory(dir: string, unreadable: Unreadable[]): LoadedPiece[] {
  const path = memoryIndex(dir);
  const text = textOrNote(path, unreadable);
  if (!text?.trim()) return [];
  return [{
    name: displayPath(dir, path),
    path,
    kind: "memory",
    scope: "user",
    always: true,
    tokens: memoryTokens(text),
  }];
}

/** What the client loads in this folder, plugins and managed files aside. Nothing is written. */
export function loadedHarness(projectDir: string): LoadedHarness {
  const dir = realPath(projectDir);
  const settings = settingsPaths(dir).filter((path) => textOrNote(path, []) !== null).map(readSettings);
  const layers = settings.map((layer) => v.parse(LoadSettings, layer));
  const blind = layers.some(({ permissions }) => permissions.deny.includes("Read"));
  const excludes = blind ? ["**"] : layers.flatMap(({ claudeMdExcludes }) => claudeMdExcludes);
  const remembers = layers.findLast((layer) => layer.autoMemoryEnabled !== undefined)?.autoMemoryEnabled ?? true;

  const unreadable: Unreadable[] = [];
  const { pieces: instructions, idleImports } = loadInstructions(dir, excludes, unreadable);
  const pieces = [
    ...instructions,
    ...remembers ? loadMemory(dir, unreadable) : [],
    ...loadDescriptions(dir, unreadable),
  ];
  const tokens = pieces.reduce((sum, piece) => sum + (piece.always ? piece.tokens : 0), 0);
  return { dir, pieces, tokens, idleImports, unreadable };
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
    ...markdownUnder(join(root.dir, ".claude", "rules")),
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
