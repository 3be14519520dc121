// Which scripts, targets and recipes a folder has. The files are read, never run.
import { join } from "@std/path";
import { entriesOf } from "../../../base/store/folders.ts";
import { textOrNote } from "../../../host/harness/piece.ts";
import { readManifest } from "./manifests.ts";

/** `package` stands for npm, pnpm, yarn and bun. */
export type Runner = "package" | "deno" | "make" | "just";

/** The names of each runner's file, in the order that it tries them. */
export const TASK_FILES: Record<Runner, readonly string[]> = {
  package: ["package.json"],
  deno: ["deno.json", "deno.jsonc"],
  make: ["GNUmakefile", "makefile", "Makefile"],
  just: ["justfile", "Justfile", "JUSTFILE", ".justfile"],
};

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

function makeTargets(text: string): string[] | null {
  const lines = text.replaceAll("\\\n", " ").split("\n").filter((line) => !line.startsWith("\t"))
    .map((line) => line.split("#")[0]!.trim());
  const targets: string[] = [];
  for (const line of lines) {
    if (/^[-s]?include\s|^\.DEFAULT\s*:|^\.RECIPEPREFIX|\$[({]eval\s/.test(line)) return null;
    const [, names, rest] = /^([^=]*?)(?<!\\)::?(?![:=])(.*)/.exec(line.slice(0, 10_000)) ?? [];
    if (names === undefined || /^\$[({](?:error|warning|info)\s/.test(line)) continue;
    for (const name of wordsOf(names === ".PHONY" ? rest! : names)) {
      if (!/[%$]/.test(name)) targets.push(name.replaceAll("\\:", ":"));
      // A computed name can be any word, unless it is plainly a file's.
      else if (!/\/|\.\w+$/.test(name)) return null;
    }
  }
  return targets;
}

function justRecipes(text: string): string[] | null {
  if (/^(?:import\??\s+['"]|mod\??\s|set\s+fallback|!include)/m.test(text)) return null;
  return text.split("\n").flatMap((line) =>
    /^alias\s+([\w-]+)/.exec(line)?.[1] ?? /^@?([\w-]+)(?:\s.*)?:(?!=)/.exec(line)?.[1] ?? []
  );
}

/** The name of the runner's file in a folder, which is absolute. */
export function taskFileIn(folder: string, runner: Runner): string | undefined {
  const present = new Set(entriesOf(folder)?.map(({ name }) => name));
  return TASK_FILES[runner].find((name) => present.has(name));
}

/** All that a runner's file defines. Null when it cannot be read, or may define more than it shows, as by an include. */
export function tasksOf(path: string, runner: Runner): string[] | null {
  if (runner === "package" || runner === "deno") {
    const manifest = readManifest(path);
    return manifest && Object.keys(runner === "deno" ? manifest.tasks : manifest.scripts);
  }
  const text = textOrNote(path, []);
  return text === null ? null : runner === "make" ? makeTargets(text) : justRecipes(text);
}

/** What a runner can start in a folder, which is absolute. Null when that is unknown, or the folder has no such file. */
export function tasksIn(folder: string, runner: Runner): string[] | null {
  const file = taskFileIn(folder, runner);
  return file === undefined ? null : tasksOf(join(folder, file), runner);
}
