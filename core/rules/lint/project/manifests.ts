// What package.json, deno.json, pyproject.toml, Cargo.toml and go.mod say of a project.
import { parse } from "@std/jsonc";
import { parse as parseToml } from "smol-toml";
import * as v from "valibot";
import { attempt } from "../../../base/errors.ts";
import { lenient } from "../../../base/validate.ts";

const Names = v.optional(v.record(v.string(), v.unknown()), {});
const Json = v.object({
  name: lenient(v.string()),
  version: lenient(v.string()),
  scripts: Names,
  tasks: Names,
  dependencies: Names,
  devDependencies: Names,
  engines: v.fallback(Names, {}),
});

/** A package.json or a deno.json. Null when it is missing or malformed. */
export function parseManifest(text: string | null): v.InferOutput<typeof Json> | null {
  return attempt(() => v.parse(Json, parse(text ?? ""))) ?? null;
}

const Package = v.optional(v.object({
  name: v.optional(v.string()),
  version: lenient(v.string()),
  "requires-python": v.optional(v.string()),
}));
const Toml = v.object({
  project: Package,
  package: Package,
  workspace: v.optional(v.object({ package: Package })),
  tool: v.optional(v.object({ poetry: Package })),
});

export interface Manifest {
  file: string;
  name?: string;
  version?: string;
  /** The version range of each dependency and runtime, by its name in `toolKey` form. */
  tools: Map<string, string>;
}

export const toolKey = (name: string): string => name.toLowerCase().replace(/\.js$| /g, "").replace(/^nextjs$/, "next");

/** Null when it is malformed. */
export function manifestOf(file: string, text: string): Manifest | null {
  if (file.endsWith(".json")) {
    const json = parseManifest(text);
    const ranges = Object.entries({ ...json?.devDependencies, ...json?.dependencies, ...json?.engines });
    return json && { ...json, file, tools: new Map(ranges.map(([name, range]) => [toolKey(name), `${range}`])) };
  }
  if (file.endsWith("go.mod")) return { file, tools: new Map([["go", `>=${/^go (\S+)/m.exec(text)?.[1]}`]]) };
  const toml = attempt(() => v.parse(Toml, parseToml(text)));
  if (!toml) return null;
  const own = toml.project ?? toml.tool?.poetry ?? toml.package ?? toml.workspace?.package;
  const python = own?.["requires-python"];
  return { ...own, file, tools: new Map(python ? [["python", python]] : []) };
}
