// `deno task release`: writes the binaries, npm packages, marketplace, installers and checksums. It publishes nothing.
import { join } from "@std/path";
import { flagValues, parseWords } from "../cli/arguments.ts";
import { Refusal } from "../core/base/errors.ts";
import { statOf } from "../core/base/store/paths.ts";
import { build } from "./build.ts";
import { crossCompile } from "./build/compile.ts";
import { assemble } from "./release/assemble.ts";
import { executableName, packageName, PLATFORMS, thisPlatform } from "./release/platforms.ts";
import { parseRepository } from "./release/repository.ts";
import { REPOSITORY, runTask, say } from "./task.ts";

const FLAGS = {
  repository: { type: "text", value: "URL", help: "The repository that the release will be downloaded from" },
  local: { type: "switch", help: "Build this platform only, as private packages" },
} as const;
const USAGE = "Usage: deno task release --repository URL, or deno task release --local [--repository URL]";
const DIST = join(REPOSITORY, "dist");
const OUT = join(DIST, "release");

async function main(): Promise<void> {
  const { args, typed } = parseWords(Deno.args, FLAGS);
  if (args.length > 0) throw new Refusal(`unexpected "${args[0]}". ${USAGE}`);
  const { local, repository: url } = flagValues(FLAGS, typed);
  if (url === undefined && !local) throw new Refusal(`a release needs its repository's URL. ${USAGE}`);
  const repository = url === undefined ? undefined : parseRepository(url);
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
  await assemble(OUT, binaries, { isPrivate: local, repository });
  if (!repository) say("With no --repository, it has no install script, formula or README.");
  say(`Wrote dist/release${local ? ", for this platform only and marked private" : ""}. Nothing was published.`);
}

if (import.meta.main) await runTask(main);
