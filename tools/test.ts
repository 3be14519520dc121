// `deno task test [arguments of deno test]`: builds, installs the real clients, and tests the compiled binary.
import { join } from "@std/path";
import { statOf } from "../core/base/store/paths.ts";
import { build } from "./build.ts";
import { runStep } from "./build/step.ts";
import { testFiles } from "./sources.ts";
import { REPOSITORY, runTask, say } from "./task.ts";
import { END_TO_END, runFastTests, runTests, summarise } from "./test_fast.ts";
import { CLAUDE, CODEX, GEMINI } from "./testing/client.ts";

const CLIENTS = [
  { folder: "client", name: "@anthropic-ai/claude-code", version: "2.1.358", program: CLAUDE },
  { folder: "codex", name: "@openai/codex", version: "0.169.0", program: CODEX },
  { folder: "gemini", name: "@google/gemini-cli", version: "0.61.0", program: GEMINI },
];

/** These start first, so that no core is left with one at the end. */
const LONGEST = "measure_hosts trim_tasks readme client loop faults plugin viz resume workspace release run".split(" ");

async function installClient({ folder, name, version, program }: typeof CLIENTS[number]): Promise<void> {
  const prefix = join(REPOSITORY, ".cache", folder);
  const manifest = join(prefix, "node_modules", name, "package.json");
  if (statOf(program) && statOf(manifest) && JSON.parse(Deno.readTextFileSync(manifest)).version === version) return;
  say(`Installing ${name} ${version} from npm into .cache/${folder}`);
  Deno.mkdirSync(prefix, { recursive: true });
  const flags = ["--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--prefix", prefix];
  await runStep(`Installing ${name}`, ["npm", "install", ...flags, `${name}@${version}`]);
}

/** Returns the variables that the end-to-end tests need. */
async function prepare(): Promise<Record<string, string>> {
  // A test that compiles need not wait again for a runtime that the build could not get.
  const fallback = await build() === Deno.version.deno ? "" : "1";
  for (const client of CLIENTS) await installClient(client);
  return { TRIMWRIT_TEST_PROGRAM: "binary", TRIMWRIT_BUILD_FALLBACK: fallback };
}

function endToEndFiles(): string[] {
  const longest = LONGEST.map((name) => `tools/e2e/${name}_test.ts`);
  return [...new Set([...longest, ...testFiles().filter((file) => END_TO_END.test(file))])];
}

async function main(): Promise<number> {
  const scratch = Deno.makeTempDirSync({ prefix: "trimwrit-tests-" });
  const isWhole = Deno.args.length === 0;
  try {
    // The fast tests use the time in which the build and the installs wait for the network.
    const fast = Promise.all(isWhole ? [runFastTests([])] : []);
    // The others start as soon as they can, and use the core that the last group of fast tests leaves idle.
    const rest = prepare().then((env) => runTests(isWhole ? endToEndFiles() : Deno.args, scratch, env));
    await Promise.allSettled([fast, rest]);
    return summarise([...await fast, await rest]);
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

// By its name this is a test file too, so `deno test` loads it. Without the guard, each run would start another.
if (import.meta.main) await runTask(main);
