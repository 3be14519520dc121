// `deno task test:fast [flags of deno test]`: the tests that need no build and no client.
import { basename, join, toFileUrl } from "@std/path";
import { readText } from "../core/base/store/files.ts";
import { testFiles } from "./sources.ts";
import { REPOSITORY, runDeno, runTask } from "./task.ts";
import { denoDir } from "./testing/deno_dir.ts";

/** The tests that need a build, a real client or the network. */
export const END_TO_END = /^tools\/(e2e|build)\//;

/** The tests of each of these folders are a group, and all the others are one more. They take about as long. */
const GROUPS = ["cli", "gates", "core/rules", "core/measure"];

/**
 * Deno gives each test file an isolate, which loads and compiles the source anew. For most files that costs more than
 * their tests do. So this writes one module for each group, which imports its files, and gives the paths.
 */
function writeGroups(scratch: string): string[] {
  const files = testFiles().filter((file) => !END_TO_END.test(file));
  const groups = Map.groupBy(files, (file) => GROUPS.find((folder) => file.startsWith(`${folder}/`)) ?? "others");
  return [...groups].map(([name, members]) => {
    const path = join(scratch, `${basename(name)}.js`);
    Deno.writeTextFileSync(path, members.map((file) => `import "${toFileUrl(join(REPOSITORY, file))}";\n`).join(""));
    return path;
  });
}

/** Making, flushing and deleting files on a disk is a quarter of the work. Some tests run a script that they wrote. */
function folderInMemory(): string | undefined {
  const mount = readText("/proc/mounts")?.match(/ \/dev\/shm tmpfs rw\S*/g)?.at(-1);
  return mount && !mount.includes("noexec") ? "/dev/shm" : undefined;
}

/** Returns the exit code of `deno test`. It runs one job more than there are cores, since each often waits. */
export function runTests(args: readonly string[], scratch: string, env: Record<string, string>): Promise<number> {
  return runDeno(["test", "--allow-all", "--no-check", "--parallel", ...args], {
    DENO_JOBS: Deno.env.get("DENO_JOBS") ?? `${navigator.hardwareConcurrency + 1}`,
    DENO_DIR: denoDir(),
    TRIMWRIT_TEST_HOME: join(scratch, "home"),
    ...env,
  });
}

export async function runFastTests(flags: readonly string[]): Promise<number> {
  const scratch = Deno.makeTempDirSync({ dir: folderInMemory(), prefix: "trimwrit-tests-" });
  try {
    const fewerCollections = "--v8-flags=--min-semi-space-size=32";
    return await runTests([fewerCollections, ...flags, ...writeGroups(scratch)], scratch, { TMPDIR: scratch });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

if (import.meta.main) await runTask(() => runFastTests(["--reporter=dot", ...Deno.args]));
