// What Gemini loads: the user's file, then those of each folder from the top of the repository down, with their imports.
import { dirname, join, resolve } from "@std/path";
import { checkoutAt } from "../../../base/git/checkout.ts";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { isInside, realPath } from "../../../base/store/paths.ts";
import { oneLine } from "../../../base/text.ts";
import { foldersDownTo, type Harness, type HarnessOptions, type LoadedPiece } from "../../harness/piece.ts";
import { readHead } from "../../shared/harness/head.ts";
import { isInstructionFile, Loader, type Start } from "../../shared/harness/loader.ts";
import { tokensOfSent } from "../../tokens.ts";
import { geminiConfigDir } from "../environment.ts";
import { type LoadConfig, loadConfig, MAIN_FILE, memoryIndex } from "../settings.ts";

/** The client follows this many imports in a row. */
const MOST_HOPS = 5;

/** The text with each span between two like runs of backticks made one backtick. The client knows no other code. */
function withoutCode(text: string): string {
  const runs = /`+/g;
  let prose = "";
  let from = 0;
  for (let run = runs.exec(text); run; run = runs.exec(text)) {
    // No fence is longer than this, and so the search stays linear.
    const mark = run[0].slice(0, 16);
    const close = text.indexOf(mark, runs.lastIndex);
    if (close === -1) continue;
    prose += `${text.slice(from, run.index)}\``;
    from = runs.lastIndex = close + mark.length;
  }
  return prose + text.slice(from);
}

/** All of it is sent. An import runs to the next white space, so a full stop after it is part of the name. */
export function readInstructions(text: string): { visible: string; imports: string[] } {
  const imports = [...withoutCode(text).matchAll(/(?<![^ \t\n])@([./a-zA-Z][^ \t\n]*)/g)].map((match) => match[1]!);
  return { visible: oneLine(text), imports: [...new Set(imports)] };
}

/** Of two skills with one name, the later in this order is listed. */
function loadSkills(loader: Loader, config: LoadConfig): LoadedPiece[] {
  const listed = new Map<string, LoadedPiece>();
  const home = dirname(geminiConfigDir());
  for (const base of new Set([home, loader.dir])) {
    for (const folder of [".gemini", ".agents"].map((name) => join(base, name, "skills"))) {
      const inside = (entriesOf(folder) ?? []).map(({ name }) => name).filter((name) => name[0] !== ".");
      for (const inner of ["", ...inside]) {
        const path = join(folder, inner, "SKILL.md");
        const { name, description } = readHead(loader.text(path) ?? "");
        if (!name || !description || !config.listsSkill(name)) continue;
        const tokens = tokensOfSent(
          `<skill>\n<name>${name}</name>\n<description>${description}</description>\n` +
            `<location>${path}</location>\n</skill>\n`,
        );
        listed.set(name, loader.piece({ path, kind: "skill", scope: base === home ? "user" : "project" }, tokens));
      }
    }
  }
  return [...listed.values()];
}

/** Extensions aside, and in a folder that the user trusts. A file that is imported twice is counted once. */
export function harnessAt(projectDir: string, options?: HarnessOptions): Harness {
  const loader = new Loader(projectDir, options);
  const [{ dir }, config] = [loader, loadConfig(loader)];

  /** No import may lead out of `bound`. */
  function load(start: Start, bound: string, hops = 0): LoadedPiece[] {
    const { path, scope } = start;
    const text = loader.lacks(path) ? null : loader.openOnce(start);
    if (!text?.trim()) return [];
    const imported = readInstructions(text).imports.flatMap((written) => {
      const target = resolve(dirname(path), written);
      const kind = kindOf(target);
      const fault = kind === "folder" ? kind : kind !== "file" ? "missing" : null;
      const why = fault ?? (!isInside(bound, realPath(target)) ? "outside" : hops === MOST_HOPS ? "too-deep" : null);
      if (why) loader.idleImports.push({ path, written, target, why, limit: { hops: MOST_HOPS, from: MAIN_FILE } });
      return why ? [] : load({ path: target, kind: "import", scope }, bound, hops + 1);
    });
    return [loader.piece(start, tokensOfSent(text)), ...imported];
  }

  function loadFolder(folder: string, scope: Start["scope"]): LoadedPiece[] {
    const bound = realPath(checkoutAt(folder)?.top ?? folder);
    return config.names.map((name) => join(folder, name))
      .filter((path) => scope === "user" ? kindOf(path) === "file" : isInstructionFile(bound, path))
      .flatMap((path) => load({ path, kind: "instructions", scope }, bound));
  }

  const memory = memoryIndex(dir);
  const pieces = [
    ...loadFolder(geminiConfigDir(), "user"),
    ...memory && kindOf(memory) === "file"
      ? load({ path: memory, kind: "memory", scope: "user" }, dirname(memory))
      : [],
    ...foldersDownTo(dir).flatMap((folder) => loadFolder(folder, folder === dir ? "project" : "parent")),
    ...loadSkills(loader, config),
  ];
  return loader.harness(pieces, loader.subfolders(geminiConfigDir(), config.names), (at) => loadFolder(at, "project"));
}

/** The first that loads there, or else the first name that the settings give. */
export function mainRuleFile(projectDir: string, wished = ""): string {
  const { names } = loadConfig(new Loader(projectDir));
  if (names.includes(wished)) return wished;
  return harnessAt(projectDir, { subfolders: false }).ruleFiles.atStart[0] ?? names[0]!;
}

export { readPlainHead as readHead } from "../../shared/harness/head.ts";
