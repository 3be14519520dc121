// Where the settings are, and what they say of loading.
import { parse } from "@std/jsonc";
import { join } from "@std/path";
import * as v from "valibot";
import { attempt } from "../../base/errors.ts";
import { lenient } from "../../base/validate.ts";
import { textOrNote } from "../harness/piece.ts";
import type { Scope } from "../settings.ts";
import type { Loader } from "../shared/harness/loader.ts";
import { geminiConfigDir } from "./environment.ts";

export const MAIN_FILE = "GEMINI.md";

const Layer = v.fallback(
  v.object({
    context: lenient(v.object({ fileName: lenient(v.union([v.string(), v.array(v.string())])) })),
    skills: lenient(v.object({ enabled: lenient(v.boolean()), disabled: lenient(v.array(v.string())) })),
  }),
  { context: undefined, skills: undefined },
);
const Projects = v.object({ projects: v.record(v.string(), v.string()) });

export interface LoadConfig {
  /** Each of these is loaded. A setting adds to GEMINI.md, and never replaces it. */
  names: string[];
  listsSkill(name: string): boolean;
}

export function settingsFile(scope: Scope, projectDir: string): string {
  return join(scope === "user" ? geminiConfigDir() : join(projectDir, ".gemini"), "settings.json");
}

export function parseSettings(text: string): unknown {
  return parse(text.trim() || "{}");
}

export function loadConfig(loader: Loader): LoadConfig {
  const paths = new Set([settingsFile("user", loader.dir), settingsFile("project", loader.dir)]);
  const layers = [...paths].map((path) => v.parse(Layer, loader.settings(path, parseSettings)));
  const added = [layers.findLast(({ context }) => context?.fileName)?.context?.fileName ?? []].flat();
  const listsAny = layers.findLast(({ skills }) => skills?.enabled !== undefined)?.skills?.enabled ?? true;
  const disabled = new Set(layers.flatMap(({ skills }) => skills?.disabled ?? []).map((name) => name.toLowerCase()));
  return {
    names: [...new Set([...added.map((name) => name.trim()).filter(Boolean), MAIN_FILE])],
    listsSkill: (name) => listsAny && !disabled.has(name.toLowerCase()),
  };
}

/** The index of the client's private notes on a project, once it has run there. It may not exist. */
export function memoryIndex(dir: string): string | undefined {
  const text = textOrNote(join(geminiConfigDir(), "projects.json"), []) ?? "";
  const name = attempt(() => v.parse(Projects, JSON.parse(text)).projects[dir]);
  return name ? join(geminiConfigDir(), "tmp", name, "memory", "MEMORY.md") : undefined;
}
