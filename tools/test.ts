// `deno task test [arguments of deno test]`: builds, installs the real clients, and tests the compiled binary.
import { join } from "@std/path";
import { readText } from "../core/base/store/files.ts";
import { statOf } from "../core/base/store/paths.ts";
import { build } from "./build.ts";
import { runStep } from "./build/step.ts";
import { countTests } from "./junit.ts";
import { testFiles } from "./sources.ts";
import { report, REPOSITORY, runTask, say } from "./task.ts";
import { END_TO_END, runFastTests, runTests } from "./test_fast.ts";
import { CLAUDE, CODEX, GEMINI } from "./testing/client.ts";

const CLIENTS = [
  { folder: "client", name: "@anthropic-ai/claude-code", version: "2.1.358", program: CLAUDE },
  { folder: "codex", name: "@openai/codex", version: "0.169.0", program: CODEX },
  { folder: "gemini", name: "@google/gemini-cli", version: "0.61.0", program: GEMINI },
];

/** These start first, so that no core is left with one at the end. */
const LONGEST = ["measure_hosts", "trim_tasks", "readme", "viz", "workspace", "resume"];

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

function summarise(codes: readonly number[], reports: string): number {
  const { passed, failed, skipped } = countTests(reports);
  // A test file that cannot be loaded fails the run and leaves no entry in the report.
  const failures = codes.every((code) => code === 0) ? failed : Math.max(failed, 1);
  if (passed + failures === 0) say("error: no test ran.");
  report(`${passed} passed, ${failures} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`);
  return passed > 0 && failures === 0 ? 0 : 1;
}

async function main(): Promise<number> {
  const scratch = Deno.makeTempDirSync({ prefix: "trimwrit-tests-" });
  const reports = [join(scratch, "fast.xml"), join(scratch, "rest.xml")];
  const isWhole = Deno.args.length === 0;
  try {
    // The fast tests use the time in which the build and the installs wait for the network.
    const fast = isWhole ? runFastTests([`--junit-path=${reports[0]}`]) : 0;
    const env = await prepare().finally(() => fast);
    const rest = await runTests([`--junit-path=${reports[1]}`, ...isWhole ? endToEndFiles() : Deno.args], scratch, env);
    return summarise([await fast, rest], reports.map((path) => readText(path) ?? "").join(""));
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

// By its name this is a test file too, so `deno test` loads it. Without the guard, each run would start another.
if (import.meta.main) await runTask(main);
