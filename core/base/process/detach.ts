import { Refusal } from "../errors.ts";

interface DetachOptions {
  cwd?: string;
  /** The program's whole environment. Without it, ours is inherited. */
  env?: Record<string, string>;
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

/** Deno 1 ignores `detached`, and macOS has no setsid program. */
function newSession(): string[] {
  if (!Deno.version.deno.startsWith("1.")) return [];
  if (Deno.build.os === "linux") return ["setsid"];
  return ["/usr/bin/perl", "-MPOSIX", "-e", "POSIX::setsid(); exec @ARGV", "--"];
}

/**
 * Starts a program that outlives this one: in a session of its own, holding none of our pipes, with its output
 * discarded. Resolves as soon as it has been started, and throws when there is no such program.
 */
export async function spawnDetached(argv: readonly string[], { cwd, env, stdin }: DetachOptions = {}): Promise<void> {
  const input = stdin ? Deno.makeTempFileSync({ prefix: "trimwrit-" }) : "/dev/null";
  const [program = "", ...args] = [...newSession(), "/bin/sh", "-c", LAUNCHER, input, ...argv];
  let launcher: Deno.ChildProcess;
  try {
    if (stdin) Deno.writeTextFileSync(input, stdin);
    const pipes = { stdin: "null", stdout: "null", stderr: "null" } as const;
    launcher = new Deno.Command(program, { args, cwd, env, clearEnv: env !== undefined, detached: true, ...pipes })
      .spawn();
  } catch (error) {
    if (stdin) Deno.removeSync(input);
    throw error;
  }
  if (!(await launcher.status).success) throw new Refusal(`cannot start ${argv[0]}. Check its path and its run bit.`);
}
