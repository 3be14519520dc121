// Deno 1.41 hashes every embedded module at each start, which for the whole bundle takes longer than a hook's own work.
// So for that runtime the chunks are stored where it does not look, straight after its own executable, and the one
// embedded module is a loader that reads those that a call needs.
import { basename, dirname, join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";

const STATIC_IMPORT = /\bimport(?:\{([^}]*)\}from)?"(\.\/[\w-]+\.js|node:[\w/]+)";/g;
const DEFAULT_IMPORT = /\bimport ([\w$]+) from(?="node:)/g;
const DYNAMIC_IMPORT = /\bimport\("(\.\/[\w-]+\.js)"\)/g;
/** Only licence comments follow it. */
const EXPORTS = /export\{([^}]*)\};\s*(\/\*![^]*)?$/;

const AsyncFunction = (async (): Promise<void> => {}).constructor;

/**
 * A minified chunk as the body of an async function of `$load` and `$meta`, which returns its exports. They are values
 * and not live bindings, so a module must not export a variable that it changes later.
 */
export function asFunctionBody(source: string, chunks: readonly string[]): string {
  const load = (specifier: string): string => {
    const index = chunks.indexOf(specifier.replace("./", ""));
    return index < 0 ? `import("${specifier}")` : `$load(${index})`;
  };
  const imported = (_: string, names = "", specifier: string): string =>
    `const{${names.replaceAll(" as ", ":")}}=await ${load(specifier)};`;
  const exported = (_: string, names: string, licences = ""): string =>
    `return{${names.replace(/([^,]+) as ([^,]+)/g, "$2:$1")}};${licences}`;
  const body = source
    .replace(DEFAULT_IMPORT, "import{default as $1}from")
    .replace(STATIC_IMPORT, imported)
    .replace(DYNAMIC_IMPORT, (_, specifier) => load(specifier))
    .replaceAll("import.meta", "$meta")
    .replace(EXPORTS, exported);
  return `"use strict";${body}`;
}

/** The executable stays open, so that a long command still finds its chunks after an update has replaced the file. */
function loader(offsets: readonly number[], entry: number): string {
  return `const offsets = ${JSON.stringify(offsets)}, loaded = [], self = Deno.openSync(Deno.execPath());
const AsyncFunction = (async () => {}).constructor, decoder = new TextDecoder();
function run(index) {
  const bytes = new Uint8Array(offsets[index + 1] - offsets[index]);
  self.seekSync(offsets[index], 0);
  for (let done = 0; done < bytes.length;) done += self.readSync(bytes.subarray(done)) ?? Infinity;
  return AsyncFunction("$load", "$meta", decoder.decode(bytes))(load, import.meta);
}
const load = (index) => loaded[index] ??= run(index);
await load(${entry});
`;
}

/**
 * Writes into `folder` a copy of the executable `runtime` that carries the bundle around `script`, and the script to
 * compile onto that copy. A bundle of one file is left as it is.
 */
export function pack(script: string, runtime: string, folder: string): { script: string; runtime: string } {
  const chunks = [...Deno.readDirSync(dirname(script))].map(({ name }) => name).sort();
  if (chunks.length === 1) return { script, runtime };
  const bodies = chunks.map((name) => {
    const body = asFunctionBody(Deno.readTextFileSync(join(dirname(script), name)), chunks);
    try {
      AsyncFunction("$load", "$meta", body);
    } catch (error) {
      throw new Refusal(`the chunk ${name} has a form of import or export that cannot be packed: ${error}`);
    }
    return new TextEncoder().encode(`${body}\n//# sourceURL=${name}`);
  });
  const packed = { script: join(folder, "loader.js"), runtime: join(folder, "runtime") };
  Deno.copyFileSync(runtime, packed.runtime);
  const offsets = [Deno.statSync(runtime).size];
  for (const body of bodies) {
    Deno.writeFileSync(packed.runtime, body, { append: true });
    offsets.push(offsets.at(-1)! + body.length);
  }
  Deno.writeTextFileSync(packed.script, loader(offsets, chunks.indexOf(basename(script))));
  return packed;
}
