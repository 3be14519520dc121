import { join } from "@std/path";
import { bundle } from "./build/bundle.ts";
import { compile } from "./build/compile.ts";
import { REPOSITORY, runTask, say } from "./task.ts";

/** What hook calls load together. Each list, with its static imports, becomes one chunk. */
const HOOK_CHUNKS = [
  ["cli/hook.ts"],
  ["core/base/git/aliases.ts", "core/base/git/query.ts", "core/base/shell/creation.ts"],
  ["clean", "grammar", "language", "sentences"].map((name) => `core/base/prose/${name}.ts`)
    .concat("core/base/linear_pattern.ts", "gates/kit/answer_check.ts"),
  ["core/host/claude/transcript/record.ts", "core/host/transcript/turn.ts"],
];

/** Writes `dist/bundle/` and the self-contained `dist/trimwrit`. Returns the version of the Deno inside. */
export async function build(): Promise<string> {
  const dist = join(REPOSITORY, "dist");
  await bundle(join(REPOSITORY, "cli", "main.ts"), join(dist, "bundle"), HOOK_CHUNKS);
  const runtime = await compile(join(dist, "bundle", "main.js"), join(dist, "trimwrit"));
  say(`Built dist/trimwrit (Deno ${runtime})`);
  return runtime;
}

if (import.meta.main) await runTask(async () => void await build());
