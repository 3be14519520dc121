// `deno task test [arguments of deno test]`: builds, installs the real clients, and tests the compiled binary.
import { join } from "@std/path";
import { writeAll } from "../core/base/store/files.ts";
import { statOf } from "../core/base/store/paths.ts";
import { build } from "./build.ts";
import { runStep } from "./build/step.ts";
import { countTests } from "./junit.ts";
import { REPOSITORY, runDeno, runTask, say } from "./task.ts";
import { CLAUDE, CODEX, GEMINI } from "./testing/client.ts";
import { denoDir } from "./testing/deno_dir.ts";

const CLIENTS = [
  { folder: "client", name: "@anthropic-ai/claude-code", version: "2.1.358", program: CLAUDE },
  { folder: "codex", name: "@openai/codex", version: "0.169.0", program: CODEX },
  { folder: "gemini", name: "@google/gemini-cli", version: "0.61.0", program: GEMINI },
];

async function installClient({ folder, name, version, program }: typeof CLIENTS[number]): Promise<void> {
  const prefix = join(REPOSITORY, ".cache", folder);
  const manifest = join(prefix, "node_modules", name, "package.json");
  if (statOf(program) && statOf(manifest) && JSON.parse(Deno.readTextFileSync(manifest)).version === version) return;
  say(`Installing ${name} ${version} from npm into .cache/${folder}`);
  Deno.mkdirSync(prefix, { recursive: true });
  const flags = ["--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--prefix", prefix];
  await runStep(`Installing ${name}`, ["npm", "install", ...flags, `${name}@${version}`]);
}

async function runTests(report: string, env: Record<string, string>): Promise<number> {
  const flags = ["--allow-all", "--no-check", "--parallel", `--junit-path=${report}`];
  const code = await runDeno(["test", ...flags, ...Deno.args], { ...env, TRIMWRIT_TEST_PROGRAM: "binary" });
  const { passed, failed, skipped } = countTests(Deno.readTextFileSync(report));
  // A test file that cannot be loaded fails the run and leaves no entry in the report.
  const failures = code === 0 ? failed : Math.max(failed, 1);
  if (passed + failures === 0) say("error: no test ran.");
  writeAll(Deno.stdout, `${passed} passed, ${failures} failed${skipped > 0 ? `, ${skipped} skipped` : ""}\n`);
  return passed > 0 && failures === 0 ? 0 : 1;
}

async function main(): Promise<number> {
  // A test that compiles need not wait again for a runtime that the build could not get.
  const fallback = await build() === Deno.version.deno ? "" : "1";
  for (const client of CLIENTS) await installClient(client);
  const scratch = Deno.makeTempDirSync({ prefix: "trimwrit-tests-" });
  try {
    const env = { DENO_DIR: denoDir(), TRIMWRIT_BUILD_FALLBACK: fallback, TRIMWRIT_TEST_HOME: join(scratch, "home") };
    return await runTests(join(scratch, "junit.xml"), env);
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

// By its name this is a test file too, so `deno test` loads it. Without the guard, each run would start another.
if (import.meta.main) await runTask(main);
