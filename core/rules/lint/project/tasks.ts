// Which scripts, targets and recipes a folder has. The files are read, never run.
import { parseManifest } from "./manifests.ts";

export interface Runner {
  /** What it calls a task. */
  noun: string;
  /** The names of its file, in the order that it tries them. */
  files: readonly string[];
  /** All that such a file defines. Null when it is malformed, or may define more than it shows, as by an include. */
  tasksIn(text: string): string[] | null;
}

function makeTargets(text: string): string[] | null {
  const lines = text.replaceAll("\\\n", " ").split("\n").filter((line) => !line.startsWith("\t"))
    .map((line) => line.split("#")[0]!.trim());
  const targets: string[] = [];
  for (const line of lines) {
    if (/^[-s]?include\s|^\.DEFAULT\s*:|^\.RECIPEPREFIX|\$[({]eval\s/.test(line)) return null;
    const [, names, rest] = /^([^=]*?)(?<!\\)::?(?![:=])(.*)/.exec(line.slice(0, 10_000)) ?? [];
    if (names === undefined || /^\$[({](?:error|warning|info)\s/.test(line)) continue;
    for (const name of (names === ".PHONY" ? rest! : names).match(/\S+/g) ?? []) {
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

function keysOf(text: string, table: "scripts" | "tasks"): string[] | null {
  const manifest = parseManifest(text);
  return manifest && Object.keys(manifest[table]);
}

export const PACKAGE: Runner = { noun: "script", files: ["package.json"], tasksIn: (text) => keysOf(text, "scripts") };

/** By the program that is typed. */
export const RUNNERS: ReadonlyMap<string, Runner> = new Map([
  ...["npm", "pnpm", "yarn", "bun"].map((tool) => [tool, PACKAGE] as const),
  ["deno", { noun: "task", files: ["deno.json", "deno.jsonc"], tasksIn: (text) => keysOf(text, "tasks") }],
  ["make", { noun: "target", files: ["GNUmakefile", "makefile", "Makefile"], tasksIn: makeTargets }],
  ["just", { noun: "recipe", files: ["justfile", "Justfile", "JUSTFILE", ".justfile"], tasksIn: justRecipes }],
]);
