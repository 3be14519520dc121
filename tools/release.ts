// `deno task release [--local]`: writes the binaries, npm packages, marketplace and checksums. It publishes nothing.
import { join } from "@std/path";
import { flagValues, parseWords } from "../cli/arguments.ts";
import { Refusal } from "../core/base/errors.ts";
import { statOf } from "../core/base/store/paths.ts";
import { build } from "./build.ts";
import { crossCompile } from "./build/compile.ts";
import { assemble } from "./release/assemble.ts";
import { executableName, packageName, PLATFORMS, thisPlatform } from "./release/platforms.ts";
import { REPOSITORY, runTask, say } from "./task.ts";

const FLAGS = { local: { type: "switch", help: "Build this platform only, as private packages" } } as const;
const DIST = join(REPOSITORY, "dist");
const OUT = join(DIST, "release");

async function main(): Promise<void> {
  const { args, typed } = parseWords(Deno.args, FLAGS);
  if (args.length > 0) throw new Refusal(`unexpected "${args[0]}". Usage: deno task release [--local]`);
  const { local } = flagValues(FLAGS, typed);
  const binaries = (local ? [thisPlatform()] : PLATFORMS)
    .map((platform) => ({ platform, path: join(OUT, executableName(packageName(platform), platform)) }));

  await build();
  if (statOf(OUT)) Deno.removeSync(OUT, { recursive: true });
  Deno.mkdirSync(OUT);
  for (const { platform, path } of binaries) {
    if (local) Deno.copyFileSync(join(DIST, "trimwrit"), path);
    else {
      say(`Compiling for ${platform.triple}`);
      await crossCompile(join(DIST, "bundle", "main.js"), path, platform.triple);
    }
  }
  say("Packing the npm packages");
  await assemble(OUT, binaries, local);
  say(`Wrote dist/release${local ? ", for this platform only and marked private" : ""}. Nothing was published.`);
}

if (import.meta.main) await runTask(main);
