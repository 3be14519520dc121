import { attempt, Refusal, unlessLate } from "../errors.ts";
import { command } from "./command.ts";
import { PLATFORM, type Platform } from "../platform.ts";

interface DetachOptions {
  cwd?: string;
  stdin?: string;
}

/**
 * Leaves the program behind as an orphan, since Deno may kill its own children when it exits. The input is a file that
 * is unlinked once open: a pipe would keep us waiting on a program that does not read.
 */
const LAUNCHER = `
exec 3<"$0"
[ "$0" = /dev/null ] || /bin/rm -f "$0"
command -v "$1" >/dev/null || exit 127
exec "$@" <&3 3<&- &`;

/** How long a program that does not read its input may keep us waiting, where the input is a pipe. */
const INPUT_MS = 1000;

const DETACHED = { detached: true, stdin: "null", stdout: "null", stderr: "null" } as const;

/** With no shell to go between. Deno leaves a child alone that is detached and that nothing waits for. */
async function spawnDirectly(argv: readonly string[], { cwd, stdin }: DetachOptions, on: Platform): Promise<void> {
  const child = attempt(() => command(argv, { ...DETACHED, cwd, stdin: stdin ? "piped" : "null" }, on).spawn());
  if (child === undefined) throw new Refusal(`cannot start ${argv[0]}. Check its path.`);
  child.unref();
  if (stdin) await unlessLate(new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {}), INPUT_MS);
}

/**
 * Starts a program that outlives this one: in a session of its own, holding none of our pipes, with its output
 * discarded. Resolves as soon as it has been started, and throws when there is no such program.
 */
export async function spawnDetached(
  argv: readonly string[],
  { cwd, stdin }: DetachOptions = {},
  platform: Platform = PLATFORM,
): Promise<void> {
  if (!platform.posix) return await spawnDirectly(argv, { cwd, stdin }, platform);
  const input = stdin ? Deno.makeTempFileSync({ prefix: "trimwrit-" }) : "/dev/null";
  const newSession = Deno.version.deno.startsWith("1.") ? platform.newSession : [];
  const words = [...newSession, "/bin/sh", "-c", LAUNCHER, input, ...argv];
  let launcher: Deno.ChildProcess;
  try {
    if (stdin) Deno.writeTextFileSync(input, stdin);
    launcher = command(words, { ...DETACHED, cwd }).spawn();
  } catch (error) {
    if (stdin) Deno.removeSync(input);
    throw error;
  }
  if (!(await launcher.status).success) throw new Refusal(`cannot start ${argv[0]}. Check its path and its run bit.`);
}
