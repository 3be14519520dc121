import { join } from "@std/path";
import * as v from "valibot";
import { orRefusal, Refusal } from "../../../base/errors.ts";
import { projectOf } from "../../../base/git/project.ts";
import { realPath } from "../../../base/store/paths.ts";
import { lenient } from "../../../base/validate.ts";
import { hostGlob } from "../../glob.ts";
import { pieceOf, ruleFileNames, tokensAtStart } from "../../harness/load.ts";
import {
  type Harness,
  type HarnessOptions,
  type LoadedPiece,
  textOrNote,
  type Unreadable,
} from "../../harness/piece.ts";
import { instructedSubfolders } from "../../harness/subfolders.ts";
import { estimateTokens } from "../../tokens.ts";
import { autoMemoryFolder, claudeConfigDir } from "../environment.ts";
import { settingsPaths, valuesIn } from "../settings.ts";
import { loadDescriptions } from "./descriptions.ts";
import { Instructions } from "./instructions.ts";

/** The client cuts the index of its auto-memory off after this many. */
const MEMORY_LINES = 200;

const Texts = v.fallback(v.array(v.string()), []);
const LoadSettings = v.object({
  claudeMdExcludes: Texts,
  autoMemoryEnabled: lenient(v.boolean()),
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
  return text?.trim() ? [pieceOf(dir, { path, kind: "memory", scope: "user" }, memoryTokens(text))] : [];
}

/** The tests of one settings file's `claudeMdExcludes`. */
function exclusions(path: string, globs: readonly string[], unreadable: Unreadable[]): ((path: string) => boolean)[] {
  const tests = orRefusal(() => globs.map(hostGlob));
  if (!(tests instanceof Refusal)) return tests;
  unreadable.push({ path, reason: `claudeMdExcludes: ${tests.message}` });
  return [];
}

/**
 * What the client loads in this folder, plugins and managed files aside. Nothing is written. Looking for the files of
 * `subfolders` starts git.
 */
export function harnessAt(
  projectDir: string,
  { subfolders = true, lacks = () => false }: HarnessOptions = {},
): Harness {
  const dir = realPath(projectDir);
  const settings = settingsPaths(dir).filter((path) => textOrNote(path, []) !== null && !lacks(path));
  const layers = settings.map((path) => ({ path, ...v.parse(LoadSettings, valuesIn(path)) }));
  const blind = layers.some(({ permissions }) => permissions.deny.includes("Read"));
  const remembers = layers.findLast((layer) => layer.autoMemoryEnabled !== undefined)?.autoMemoryEnabled ?? true;

  const unreadable: Unreadable[] = [];
  const excludes = layers.flatMap(({ path, claudeMdExcludes }) => exclusions(path, claudeMdExcludes, unreadable));
  const instructions = new Instructions(
    dir,
    (path) => !blind && !lacks(path) && !excludes.some((matches) => matches(path)),
    unreadable,
  );
  const pieces = [
    ...instructions.atStart(),
    ...remembers ? loadMemory(dir, unreadable) : [],
    ...loadDescriptions(dir, unreadable),
  ];
  const tokens = tokensAtStart(pieces);
  const newFiles = (): string[] => ruleFileNames(dir, instructions.opened.splice(0));
  const atStart = newFiles();
  // The client's own folder holds plugins and transcripts, and no project.
  const others = instructions.others(
    subfolders && dir !== realPath(claudeConfigDir()) ? instructedSubfolders(dir) : [],
  );
  const ruleFiles = { atStart, others: newFiles() };
  return { dir, pieces, others, ruleFiles, tokens, idleImports: instructions.idleImports, unreadable };
}

/** The file that holds a project's rules. A new CLAUDE.md would hide an AGENTS.md that loads, so then it is that one. */
export function mainRuleFile(projectDir: string, wished?: string): string {
  if (realPath(projectDir) === realPath(claudeConfigDir())) return "CLAUDE.md";
  const { pieces } = harnessAt(projectDir, { subfolders: false });
  const fallback = pieces.find(({ kind, scope, name }) =>
    kind === "instructions" && scope === "project" && name.endsWith("AGENTS.md")
  );
  const isBare = !pieces.some(({ kind, scope }) => kind === "instructions" && scope !== "user");
  if (isBare && wished === "AGENTS.md") return wished;
  return fallback?.name ?? "CLAUDE.md";
}

export { readHead } from "../../harness/head.ts";
export { readInstructions } from "./instructions.ts";
