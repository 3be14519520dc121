// A disk that is full, and files and folders that cannot be written.
import type { ProcessResult } from "../../core/base/process/spawn.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { isSame, reset, snapshot } from "./snapshot.ts";
import { type Outcome, start } from "./world.ts";
import { aftermath, type Write } from "./writes.ts";

/** Moves the project and HOME onto 1 MiB of memory that only this process sees, with $2 pages free, and back after. */
const ON_SMALL_DISK = `set -e
cd "$1"; pages=$2; shift 2
mkdir -p disk; mount -t tmpfs -o size=1m tmpfs disk
for part in project home; do cp -a $part disk/; mount --bind disk/$part $part; done
head -c 1048576 /dev/zero > disk/ballast 2> /dev/null || truncate -s -$((pages * 4096)) disk/ballast
code=0; (cd project; exec "$@") || code=$?
for part in project home; do umount $part; rm -r $part; cp -a disk/$part .; done
exit $code`;

/** The unit of the limit is 512 bytes. With the signal ignored, a write past it fails as on a full disk. */
const WITH_SIZE_LIMIT = 'trap "" XFSZ; ulimit -f $(($2 * 8)); shift 2; exec "$@"';

const NAMESPACE = ["unshare", "--map-root-user", "--mount"];
const NOBODY = "65534";

function works(box: Sandbox, argv: string[]): Promise<boolean> {
  return box.exec(argv).then(({ code }) => code === 0, () => false);
}

/** A command that could not do its work must say why and where. A hook exits 0 whatever happens. */
function unexplained(box: Sandbox, write: Write, result: ProcessResult, cause: RegExp): string[] {
  const { code, stdout, stderr } = result;
  if (code === 0 && isSame(snapshot(box), write.finished)) return [];
  const said = stdout + stderr;
  const explained = code === (write.call.args[0] === "gate" ? 0 : 2) && cause.test(said) && /\/|CLAUDE\.md/.test(said);
  return explained ? [] : [`exit ${code} with no cause and file: ${said}`];
}

/** Runs the write with each number of free pages. */
export async function fullDisk(box: Sandbox, write: Write, freePages: readonly number[]): Promise<Outcome> {
  const mounts = await works(box, [...NAMESPACE, "mount", "-t", "tmpfs", "tmpfs", box.tmp]);
  const shell = mounts ? [...NAMESPACE, "sh", "-c", ON_SMALL_DISK] : ["sh", "-c", WITH_SIZE_LIMIT];
  const cause = /No space left|File too large/;
  const problems: string[] = [];
  let stopped = 0;
  for (const pages of freePages) {
    reset(box, write.before);
    const result = await start(box, write.call, [...shell, "sh", box.base, `${pages}`]);
    if (cause.test(result.stdout + result.stderr)) stopped++;
    const found = [...unexplained(box, write, result, cause), ...await aftermath(box, write)];
    problems.push(...found.map((problem) => `${pages} pages free: ${problem}`));
  }
  if (stopped === 0) problems.push("the disk never stopped it");
  return { summary: `${freePages.length} runs (${mounts ? "tmpfs" : "size limit"}), ${stopped} stopped`, problems };
}

/** The words that start the program as a user whom modes bind, or null when no such user can start it. */
export async function unprivileged(box: Sandbox): Promise<string[] | null> {
  if (Deno.uid() !== 0) return [];
  const wrapper = ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];
  Deno.chmodSync(box.base, 0o755);
  return await works(box, [...wrapper, ...box.program, "--version"]) ? wrapper : null;
}

/** Runs the write with every file read-only, then every folder. */
export async function readOnly(box: Sandbox, write: Write, wrapper: readonly string[]): Promise<Outcome> {
  const chmod = (type: string, mode: string): Promise<unknown> =>
    box.exec(["find", box.dir, box.home, "-type", type, "-exec", "chmod", mode, "{}", "+"]);
  const own = (user: string): Promise<unknown> | false =>
    wrapper.length > 0 && box.exec(["chown", "-Rh", user, box.dir, box.home, box.tmp]);
  const cause = /Permission denied|read-only|cannot be written/;
  const problems: string[] = [];
  let stopped = 0;
  for (const [type, what] of [["f", "files"], ["d", "folders"]] as const) {
    reset(box, write.before);
    await own(NOBODY);
    await chmod(type, "a-w");
    const result = await start(box, write.call, wrapper);
    await chmod(type, "u+w");
    await own("0");
    if (cause.test(result.stdout + result.stderr)) stopped++;
    const found = [...unexplained(box, write, result, cause), ...await aftermath(box, write)];
    problems.push(...found.map((problem) => `read-only ${what}: ${problem}`));
  }
  if (stopped === 0) problems.push("no mode stopped it");
  return { summary: `2 runs, ${stopped} stopped`, problems };
}
