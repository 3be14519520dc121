// The bundler makes a chunk for each set of lazy imports that share a module, which cuts the hook's code into dozens of
// tiny ones, each with a cost to load. So outsiders reach a module of a group through a stand-in that imports the whole
// group: its modules then have the same importers, and land in one chunk.
import { join, toFileUrl } from "@std/path";
import manifest from "../../deno.json" with { type: "json" };
import { REPOSITORY } from "../task.ts";

interface ImportMap {
  imports: Record<string, string>;
  scopes: Record<string, Record<string, string>>;
}

const PACKAGES: Record<string, string> = manifest.imports;
const STATIC_IMPORT = /^(?:import|export) (?!type )[^;=(]*? from "([^"]+)"/gm;

function sourceOf(specifier: string): string {
  return specifier in PACKAGES ? "" : Deno.readTextFileSync(new URL(specifier));
}

/** These modules and all that they load at once, as file URLs and package names. */
export function loadedWith(paths: readonly string[]): Set<string> {
  const found = new Set(paths.map((path) => toFileUrl(join(REPOSITORY, path)).href));
  for (const module of found) {
    for (const [, name = ""] of sourceOf(module).matchAll(STATIC_IMPORT)) {
      if (name.startsWith(".")) found.add(new URL(name, module).href);
      else if (name in PACKAGES) found.add(name);
    }
  }
  return found;
}

/**
 * The import map that makes one chunk of each group, given by the paths of its first modules. A module belongs to the
 * first group that loads it. The stand-ins are written to `folder`.
 */
export function chunkMap(groups: readonly (readonly string[])[], folder: string): ImportMap {
  const map: ImportMap = { imports: {}, scopes: {} };
  for (const group of groups) {
    const members = [...loadedWith(group)].filter((member) => !(member in map.imports));
    const direct = Object.fromEntries(members.map((member) => [member, PACKAGES[member] ?? member]));
    const all = members.map((member) => `import "${member}";\n`).join("");
    for (const member of members) {
      const standIn = toFileUrl(join(folder, `part${Object.keys(map.imports).length}.ts`));
      const main = /^export default /m.test(sourceOf(member)) ? `export { default } from "${member}";\n` : "";
      Deno.writeTextFileSync(standIn, `${all}export * from "${member}";\n${main}`);
      map.imports[member] = standIn.href;
      map.scopes[standIn.href] = direct;
      if (!(member in PACKAGES)) map.scopes[member] = direct;
    }
  }
  return map;
}

/** The bundler's own helpers for CommonJS, which only define functions. */
const HELPERS = /^var [\w$]+=Object\.create;[^\n]{0,700}\n$/;

/** The stand-ins come out as a chunk with nothing in it. It and the helpers would be loaded by those that use neither. */
export function dropIdleImports(folder: string): void {
  const files = [...Deno.readDirSync(folder)].map(({ name }) => ({
    name,
    text: Deno.readTextFileSync(join(folder, name)),
  }));
  const idle = files.filter(({ name, text }) => name.startsWith("chunk-") && (text === "" || HELPERS.test(text)));
  for (const { name, text } of files) {
    const kept = idle.reduce((rest, chunk) => rest.replaceAll(`import"./${chunk.name}";`, ""), text);
    Deno.writeTextFileSync(join(folder, name), kept);
  }
}
