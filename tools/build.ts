import { join } from "@std/path";
import { bundle } from "./build/bundle.ts";
import { compile } from "./build/compile.ts";
import { REPOSITORY, runTask, say } from "./task.ts";

/** Writes `dist/bundle/` and the self-contained `dist/trimwrit`. */
export async function build(): Promise<void> {
  const dist = join(REPOSITORY, "dist");
  await bundle(join(REPOSITORY, "cli", "main.ts"), join(dist, "bundle"));
  const runtime = await compile(join(dist, "bundle", "main.js"), join(dist, "trimwrit"));
  say(`Built dist/trimwrit (Deno ${runtime})`);
}

if (import.meta.main) await runTask(build);
