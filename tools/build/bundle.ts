import { join, toFileUrl } from "@std/path";
import manifest from "../../deno.json" with { type: "json" };
import { statOf } from "../../core/base/store/paths.ts";
import { REPOSITORY } from "../task.ts";
import { chunkMap, dropEmptyChunks } from "./chunks.ts";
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
    dropEmptyChunks(folder);
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
