import { dirname, isAbsolute, join, resolve } from "@std/path";
import { attempt, Refusal } from "../errors.ts";
import { byUsualNames, PLATFORM, type Platform, withSystemVariables } from "../platform.ts";

/** The last line of a shim that npm, pnpm or Yarn wrote: the file beside it that gets all of the arguments. */
const SHIM_TARGET = /"%(?:~dp0|dp0%)\\([^"%\r\n]+\.(?:exe|[cm]?js))" +%\*/i;

interface Start {
  program: string;
  args: string[];
  /** The arguments are quoted already. */
  windowsRawArguments?: boolean;
}

/** A program's file, or null. A relative folder of the PATH is left out, and a link is not followed. */
export function findProgram(name: string, path: string, cwd: string, platform: Platform = PLATFORM): string | null {
  const folders = path.split(platform.posix ? ":" : ";").filter((folder) => isAbsolute(folder));
  const places = /[\\/]/.test(name) ? [resolve(cwd, name)] : folders.map((folder) => join(folder, name));
  // Beside each shim, npm puts a script for Git Bash with no ending, which Windows cannot start.
  const endings = platform.posix || /\.(exe|cmd|bat)$/i.test(name) ? [""] : [".exe", ".cmd", ".bat"];
  return places.flatMap((place) => endings.map((ending) => place + ending))
    .find((file) => attempt(() => Deno.statSync(file).isFile)) ?? null;
}

/** Between double quotes cmd.exe still acts on a few characters, and no escape holds through every batch file. */
function batchLine(words: readonly string[]): string {
  if (words.some((word) => /["%!\r\n]/.test(word))) {
    throw new Refusal(`${words[0]} is a batch file, which would read ", %, ! or a line end as code. Name an .exe.`);
  }
  // A backslash before the closing quote would escape it.
  return `"${words.map((word) => `"${word.replace(/(?<!\\)\\+$/, "$&$&")}"`).join(" ")}"`;
}

/** Windows starts only an .exe. A shim's target is started in its place, so that no shell reads the arguments. */
export function windowsStart(argv: readonly string[], env: Record<string, string>, cwd: string, on: Platform): Start {
  const [name = "", ...args] = argv;
  const find = (program: string): string => findProgram(program, env.PATH ?? "", cwd, on) ?? program;
  const program = find(name);
  if (!/\.(cmd|bat)$/i.test(program)) return { program, args };
  const target = SHIM_TARGET.exec(Deno.readTextFileSync(program))?.[1];
  if (target === undefined) {
    const line = batchLine([program, ...args]);
    return { program: env.COMSPEC ?? "cmd.exe", args: ["/d", "/s", "/c", line], windowsRawArguments: true };
  }
  const file = join(dirname(program), ...target.split("\\"));
  if (/\.exe$/i.test(file)) return { program: file, args };
  return { program: findProgram("./node.exe", "", dirname(program), on) ?? find("node.exe"), args: [file, ...args] };
}

/** Every program is started through this, with no shell. */
export function command(
  argv: readonly string[],
  options: Omit<Deno.CommandOptions, "args" | "cwd"> & { cwd?: string },
  platform: Platform = PLATFORM,
): Deno.Command {
  if (platform.posix) return new Deno.Command(argv[0] ?? "", { ...options, args: argv.slice(1) });
  const ours = byUsualNames(Deno.env.toObject(), platform);
  const env = options.clearEnv ? withSystemVariables(options.env ?? {}, () => ours, platform) : options.env;
  const seen = { ...ours, ...byUsualNames(env ?? {}, platform) };
  const { program, ...words } = windowsStart(argv, seen, options.cwd ?? Deno.cwd(), platform);
  return new Deno.Command(program, { ...options, env, ...words });
}
