import { join, toFileUrl } from "@std/path";
import manifest from "../../deno.json" with { type: "json" };
import { statOf } from "../../core/base/store/paths.ts";
import { REPOSITORY } from "../task.ts";
import { chunkMap, dropIdleImports } from "./chunks.ts";
import { runStep } from "./step.ts";

type Groups = Parameters<typeof chunkMap>[0];

/** The bundler keeps a JSON module whole, so it is given a `deno.json` that holds the version alone. */
function writeImportMap(folder: string, groups: Groups): string {
  const versionOnly = join(folder, "version.json");
  Deno.writeTextFileSync(versionOnly, JSON.stringify({ version: manifest.version }));
  const version = { [toFileUrl(join(REPOSITORY, "deno.json")).href]: toFileUrl(versionOnly).href };
  const { imports, scopes } = chunkMap(groups, folder);
  const path = join(folder, "import_map.json");
  Deno.writeTextFileSync(path, JSON.stringify({ imports: { ...manifest.imports, ...version, ...imports }, scopes }));
  return path;
}

/** `@std/path` asks Node's `process` before it asks Deno, and on Deno 2 loading that takes as long as starting. */
const ASKS_NODE_FIRST = /[\w$]+\.process\?\.(?:platform(?=;[^]{0,120}\.Deno\?\.build)|cwd(?=\?\?[\w$]+\.Deno))/g;

function askDenoAlone(folder: string): void {
  for (const { name } of Deno.readDirSync(folder)) {
    const path = join(folder, name);
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(ASKS_NODE_FIRST, "void 0"));
  }
}

/**
 * Replaces `folder` with the minified bundle of `entry`: a file of the same name, a chunk for each lazy import, and one
 * for each of the `groups` of modules that are loaded together.
 */
export async function bundle(entry: string, folder: string, groups: Groups = []): Promise<void> {
  const scratch = Deno.makeTempDirSync({ prefix: "trimwrit-bundle-" });
  try {
    // Chunks are named by content, so old ones would pile up.
    if (statOf(folder)) Deno.removeSync(folder, { recursive: true });
    const flags = ["--minify", "--code-splitting", "--import-map", writeImportMap(scratch, groups), "--outdir", folder];
    await runStep("deno bundle", [Deno.execPath(), "bundle", "--quiet", ...flags, entry], { cwd: REPOSITORY });
    dropIdleImports(folder);
    askDenoAlone(folder);
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
