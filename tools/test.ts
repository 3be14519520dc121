// `deno task test [arguments of deno test]`: builds, installs the real client, and tests the compiled binary.
import { dirname, join } from "@std/path";
import { writeAll } from "../core/base/store/files.ts";
import { statOf } from "../core/base/store/paths.ts";
import { build } from "./build.ts";
import { runStep } from "./build/step.ts";
import { countTests } from "./junit.ts";
import { REPOSITORY, runDeno, runTask, say } from "./task.ts";
import { CLAUDE } from "./testing/client.ts";
import { denoDir } from "./testing/deno_dir.ts";

const CLIENT_VERSION = "2.1.358";

function hasClient(): boolean {
  const manifest = join(dirname(CLAUDE), "package.json");
  return statOf(CLAUDE) !== null && JSON.parse(Deno.readTextFileSync(manifest)).version === CLIENT_VERSION;
}

async function installClient(): Promise<void> {
  say(`Installing Claude Code ${CLIENT_VERSION} from npm into .cache/client`);
  const folder = join(REPOSITORY, ".cache", "client");
  Deno.mkdirSync(folder, { recursive: true });
  const flags = ["--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--prefix", folder];
  await runStep("Installing Claude Code", ["npm", "install", ...flags, `@anthropic-ai/claude-code@${CLIENT_VERSION}`]);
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
  if (!hasClient()) await installClient();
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
