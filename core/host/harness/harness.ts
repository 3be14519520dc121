import { join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../base/errors.ts";
import { commaList } from "../../base/text.ts";
import { projectOf } from "../../base/git/project.ts";
import { claudeConfigDir } from "../claude/folders.ts";
import { hostGlob } from "../glob.ts";
import { readSettings, settingsPaths } from "../claude/settings.ts";
import { isProse } from "../claude/stage/instructions.ts";
import { estimateTokens } from "../tokens.ts";
import { autoMemoryFolder } from "../claude/folders.ts";
import { displayPath, isInside, realPath } from "../../base/store/paths.ts";
import { loadDescriptions } from "../claude/harness/descriptions.ts";
import type { IdleImport } from "./imports.ts";
import { Instructions } from "../claude/harness/instructions.ts";
import { type LoadedPiece, type OtherPiece, textOrNote, type Unreadable } from "./piece.ts";
import { instructedSubfolders } from "./subfolders.ts";

/** What a session that starts in a folder is given, and the instruction files that it is not. */
export interface Harness {
  /** The folder, as a real path. */
  dir: string;
  pieces: LoadedPiece[];
  /** The files of subfolders, an AGENTS.md that a CLAUDE.md hides, and what these import. */
  others: OtherPiece[];
  /** The project's own files of prose behind `pieces` and `others`, by name. Empty and unreadable ones are there too. */
  ruleFiles: { atStart: string[]; others: string[] };
  /** The sum of the pieces that are always loaded. It is an estimate, and is to be shown as one. */
  tokens: number;
  idleImports: IdleImport[];
  unreadable: Unreadable[];
}

interface HarnessOptions {
  subfolders?: boolean;
  /** The rule files and settings to pass over, for the view of someone who does not have them. */
  lacks?: (path: string) => boolean;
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

/** The tests of one settings file's `claudeMdExcludes`. */
function exclusions(path: string, globs: readonly string[], unreadable: Unreadable[]): ((path: string) => boolean)[] {
  try {
    return globs.map(hostGlob);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    unreadable.push({ path, reason: `claudeMdExcludes: ${error.message}` });
    return [];
  }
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
  const layers = settings.map((path) => ({ path, ...v.parse(LoadSettings, readSettings(path)) }));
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
  const tokens = pieces.reduce((sum, piece) => sum + (piece.always ? piece.tokens : 0), 0);
  const newFiles = (): string[] =>
    instructions.opened.splice(0).flatMap(({ path, kind }) => {
      const place = kind === "import" ? realPath(path) : path;
      return isInside(dir, place) && isProse(place) ? displayPath(dir, place) : [];
    });
  const atStart = newFiles();
  // The client's own folder holds plugins and transcripts, and no project.
  const others = instructions.others(
    subfolders && dir !== realPath(claudeConfigDir()) ? instructedSubfolders(dir) : [],
  );
  const ruleFiles = { atStart, others: newFiles() };
  return { dir, pieces, others, ruleFiles, tokens, idleImports: instructions.idleImports, unreadable };
}

/** Every rule file of the project in this folder, those that load at the start first. */
export function allRuleFiles(projectDir: string): string[] {
  const { atStart, others } = harnessAt(projectDir).ruleFiles;
  return [...atStart, ...others];
}

/** The file that holds a project's rules. A new CLAUDE.md would hide an AGENTS.md that loads, so then it is that one. */
export function mainRuleFile(projectDir: string): string {
  if (realPath(projectDir) === realPath(claudeConfigDir())) return "CLAUDE.md";
  const { pieces } = harnessAt(projectDir, { subfolders: false });
  const fallback = pieces.find(({ kind, scope, name }) =>
    kind === "instructions" && scope === "project" && name.endsWith("AGENTS.md")
  );
  return fallback?.name ?? "CLAUDE.md";
}

/** The files that a `--target` names, or with none every rule file that a session starts with. */
export function targetFiles(projectDir: string, typed: string | undefined): string[] {
  if (typed !== undefined) return commaList(typed);
  const loaded = harnessAt(projectDir, { subfolders: false }).ruleFiles.atStart;
  return loaded.length > 0 ? loaded : [mainRuleFile(projectDir)];
}
