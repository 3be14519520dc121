import { join } from "@std/path";
import * as v from "valibot";
import { unlessFixable } from "../../../base/errors.ts";
import { projectOf } from "../../../base/git/project.ts";
import { realPath } from "../../../base/store/paths.ts";
import { lenient } from "../../../base/validate.ts";
import { hostGlob } from "../../glob.ts";
import { type Harness, type HarnessOptions, type LoadedPiece, textOrNote } from "../../harness/piece.ts";
import { Loader } from "../../shared/harness/loader.ts";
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

function loadMemory(loader: Loader): LoadedPiece[] {
  const path = memoryIndex(loader.dir);
  const text = loader.text(path);
  return text?.trim() ? [loader.piece({ path, kind: "memory", scope: "user" }, memoryTokens(text))] : [];
}

/** Plugins and managed files aside. */
export function harnessAt(projectDir: string, options?: HarnessOptions): Harness {
  const loader = new Loader(projectDir, options);
  const layers = settingsPaths(loader.dir).filter((path) => textOrNote(path, []) !== null && !loader.lacks(path))
    .map((path) => ({ path, ...v.parse(LoadSettings, valuesIn(path)) }));
  const deniesRead = layers.some(({ permissions }) => permissions.deny.includes("Read"));
  const remembers = layers.findLast((layer) => layer.autoMemoryEnabled !== undefined)?.autoMemoryEnabled ?? true;
  const excludes = layers.flatMap(({ path, claudeMdExcludes }) =>
    unlessFixable(() => claudeMdExcludes.map(hostGlob), (why) => {
      loader.unreadable.push({ path, reason: `claudeMdExcludes: ${why}` });
      return [];
    })
  );
  const instructions = new Instructions(
    loader,
    (path) => !deniesRead && !loader.lacks(path) && !excludes.some((matches) => matches(path)),
  );
  const harness = loader.harness(
    [...instructions.atStart(), ...remembers ? loadMemory(loader) : [], ...loadDescriptions(loader)],
    [loader.dir, ...loader.subfolders(claudeConfigDir())],
    (folder) => instructions.later(folder),
  );
  return { ...harness, idleImports: harness.idleImports.filter((one) => !instructions.loadedAnyway(one)) };
}

/** A new CLAUDE.md would hide an AGENTS.md that loads, so then it is that one. */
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

export { readHead } from "../../shared/harness/head.ts";
export { readInstructions } from "./instructions.ts";
