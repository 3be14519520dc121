// `deno task test:fast [flags of deno test]`: the tests that need no build and no client.
import { sumOf } from "@std/collections/sum-of";
import { basename, join, toFileUrl } from "@std/path";
import { statfsSync } from "node:fs";
import { readText } from "../core/base/store/files.ts";
import { type Counts, countTests, failedFiles } from "./junit.ts";
import { testFiles } from "./sources.ts";
import { report, REPOSITORY, runDeno, runTask, say } from "./task.ts";
import { denoDir } from "./testing/deno_dir.ts";

/** The tests that need a build, a real client or the network. */
export const END_TO_END = /^tools\/(e2e|build)\//;

/** The tests of each of these folders are a group, and all the others are one more. They take about as long. */
const GROUPS = ["cli", "gates", "core/rules", "core/measure"];

/** Several times the most that the tests hold at once. */
const ROOM_BYTES = 256 * 1024 * 1024;

/** A module that loads these test files. One that throws becomes a failed test, and the others still run. */
export function groupModule(paths: readonly string[]): string {
  return paths.map((path) =>
    `await import(${JSON.stringify(toFileUrl(path))})` +
    `.catch((error) => Deno.test(${JSON.stringify(`loading ${path}`)}, () => Promise.reject(error)));\n`
  ).join("");
}

/**
 * Deno gives each test file an isolate, which loads and compiles the source anew. For most files that costs more than
 * their tests do. So this writes one module for each group, which imports its files, and gives the paths.
 */
function writeGroups(scratch: string): string[] {
  const files = testFiles().filter((file) => !END_TO_END.test(file));
  const groups = Map.groupBy(files, (file) => GROUPS.find((folder) => file.startsWith(`${folder}/`)) ?? "others");
  return [...groups].map(([name, members]) => {
    const path = join(scratch, `${basename(name)}.js`);
    Deno.writeTextFileSync(path, groupModule(members.map((file) => join(REPOSITORY, file))));
    return path;
  });
}

/** Making, flushing and deleting files on a disk is a quarter of the work. Some tests run a script that they wrote. */
function folderInMemory(): string | undefined {
  const mount = readText("/proc/mounts")?.match(/ \/dev\/shm tmpfs rw\S*/g)?.at(-1);
  if (!mount || mount.includes("noexec")) return undefined;
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize >= ROOM_BYTES ? "/dev/shm" : undefined;
}

export interface Outcome extends Counts {
  /** Where tests failed. */
  files: string[];
}

/** Runs `deno test`, with more jobs than there are cores, since each often waits. */
export async function runTests(
  args: readonly string[],
  scratch: string,
  env: Record<string, string>,
): Promise<Outcome> {
  const path = join(scratch, "report.xml");
  const code = await runDeno(["test", "--allow-all", "--no-check", "--parallel", `--junit-path=${path}`, ...args], {
    DENO_JOBS: Deno.env.get("DENO_JOBS") ?? `${navigator.hardwareConcurrency + 3}`,
    DENO_DIR: denoDir(),
    TRIMWRIT_TEST_HOME: join(scratch, "home"),
    ...env,
  });
  const junit = readText(path) ?? "";
  const counts = countTests(junit);
  // A crash leaves no report, and a test that calls `Deno.exit(0)` ends the whole run with that code.
  if (counts.failed === 0 && (code !== 0 || counts.passed === 0)) {
    say(code === 0 ? "error: no test ran." : `error: deno test exited with ${code}.`);
    counts.failed = 1;
  }
  return { ...counts, files: failedFiles(junit) };
}

/** Prints the totals, and returns the exit code. */
export function summarise(outcomes: readonly Outcome[]): number {
  const total = (key: keyof Counts): number => sumOf(outcomes, (outcome) => outcome[key]);
  for (const file of outcomes.flatMap(({ files }) => files)) report(`Failed in ${file}`);
  const skipped = total("skipped") > 0 ? `, ${total("skipped")} skipped` : "";
  report(`${total("passed")} passed, ${total("failed")} failed${skipped}`);
  return total("failed") === 0 ? 0 : 1;
}

export async function runFastTests(flags: readonly string[]): Promise<Outcome> {
  const scratch = Deno.makeTempDirSync({ dir: folderInMemory(), prefix: "trimwrit-tests-" });
  try {
    const fewerCollections = "--v8-flags=--min-semi-space-size=32";
    return await runTests([fewerCollections, ...flags, ...writeGroups(scratch)], scratch, { TMPDIR: scratch });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

if (import.meta.main) await runTask(async () => summarise([await runFastTests(["--reporter=dot", ...Deno.args])]));
