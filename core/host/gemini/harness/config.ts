// The settings that decide what loads.
import { parse } from "@std/jsonc";
import { join } from "@std/path";
import * as v from "valibot";
import { attempt, messageOf } from "../../../base/errors.ts";
import { lenient } from "../../../base/validate.ts";
import { textOrNote, type Unreadable } from "../../harness/piece.ts";
import { geminiConfigDir } from "../environment.ts";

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

export function loadConfig(dir: string, unreadable: Unreadable[], lacks: (path: string) => boolean): LoadConfig {
  const paths = new Set([geminiConfigDir(), join(dir, ".gemini")].map((folder) => join(folder, "settings.json")));
  const layers = [...paths].filter((path) => !lacks(path)).flatMap((path) => {
    const text = textOrNote(path, unreadable)?.trim() || "{}";
    try {
      return [v.parse(Layer, parse(text))];
    } catch (error) {
      unreadable.push({ path, reason: messageOf(error) });
      return [];
    }
  });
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
