import { join, toFileUrl } from "@std/path";
import manifest from "../../deno.json" with { type: "json" };
import { statOf } from "../../core/store/paths.ts";
import { REPOSITORY } from "../task.ts";
import { runStep } from "./step.ts";

/** The bundler keeps a JSON module whole, so it is given a `deno.json` that holds the version alone. */
function writeImportMap(folder: string): string {
  const versionOnly = join(folder, "version.json");
  Deno.writeTextFileSync(versionOnly, JSON.stringify({ version: manifest.version }));
  const imports = { ...manifest.imports, [toFileUrl(join(REPOSITORY, "deno.json")).href]: toFileUrl(versionOnly).href };
  const path = join(folder, "import_map.json");
  Deno.writeTextFileSync(path, JSON.stringify({ imports }));
  return path;
}

/** Replaces `folder` with the minified bundle of `entry`: a file of the same name, and a chunk for each lazy import. */
export async function bundle(entry: string, folder: string): Promise<void> {
  const scratch = Deno.makeTempDirSync({ prefix: "trimwrit-bundle-" });
  try {
    // Chunks are named by content, so old ones would pile up.
    if (statOf(folder)) Deno.removeSync(folder, { recursive: true });
    const flags = ["--minify", "--code-splitting", "--import-map", writeImportMap(scratch), "--outdir", folder];
    await runStep("deno bundle", [Deno.execPath(), "bundle", "--quiet", ...flags, entry], { cwd: REPOSITORY });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
