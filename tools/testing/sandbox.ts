import { dirname, join } from "@std/path";
import { type ProcessOptions, type ProcessResult, runProcess } from "../../core/base/process/spawn.ts";
import { REPOSITORY } from "../task.ts";
import { denoDir } from "./deno_dir.ts";

export { REPOSITORY };

/** Other people's data, kept beside the repository. Only benchmarks read it. */
export const SHARED: string = join(REPOSITORY, "..", "shared");

export const DENO_RUN: string[] = [Deno.execPath(), "run", "--allow-all", "--quiet"];

/** The ways to start the product. `deno task test` builds the first two. */
export const PROGRAMS = {
  binary: [join(REPOSITORY, "dist", "trimwrit")],
  bundle: [...DENO_RUN, "--no-config", join(REPOSITORY, "dist", "bundle", "main.js")],
  source: [...DENO_RUN, join(REPOSITORY, "cli", "main.ts")],
};

/** `deno task test` tests the compiled binary; a bare `deno test -A FILE` tests the source, with no build. */
const DEFAULT_PROGRAM = PROGRAMS[Deno.env.get("TRIMWRIT_TEST_PROGRAM") as keyof typeof PROGRAMS] ?? PROGRAMS.source;

/** A scratch project and HOME, with an environment that holds nothing of the machine's. Use it with `using`. */
export class Sandbox {
  readonly base: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "trimwrit-test-" }));
  readonly dir: string = join(this.base, "project");
  readonly home: string = join(this.base, "home");
  readonly tmp: string = join(this.base, "tmp");
  program: readonly string[] = DEFAULT_PROGRAM;
  env: Record<string, string> = {
    PATH: "/usr/bin:/bin",
    HOME: this.home,
    TMPDIR: this.tmp,
    LANG: "C.UTF-8",
    DENO_DIR: denoDir(),
    DENO_NO_UPDATE_CHECK: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };

  constructor(files: Record<string, string | Uint8Array> = {}) {
    for (const folder of [this.dir, this.home, this.tmp]) Deno.mkdirSync(folder);
    this.write(files);
  }

  /** The absolute form of a path in the project, or in HOME when it starts with `~/`. */
  path(name: string): string {
    return name.startsWith("~/") ? join(this.home, name.slice(2)) : join(this.dir, name);
  }

  write(files: Record<string, string | Uint8Array>): void {
    for (const [name, content] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
      Deno.writeFileSync(this.path(name), typeof content === "string" ? new TextEncoder().encode(content) : content);
    }
  }

  /** A file's exact text. */
  read(name: string): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(this.path(name)));
  }

  /** Runs any program in the project. `options.env` adds to the sandbox's environment. */
  exec(argv: readonly string[], options: ProcessOptions = {}): Promise<ProcessResult> {
    return runProcess(argv, { cwd: this.dir, timeoutMs: 300_000, ...options, env: { ...this.env, ...options.env } });
  }

  /** Runs trimwrit. */
  run(...args: string[]): Promise<ProcessResult> {
    return this.exec([...this.program, ...args]);
  }

  /** Runs trimwrit, requires exit 0 and returns its stdout. */
  async ok(...args: string[]): Promise<string> {
    return succeeded(args, await this.run(...args));
  }

  /** Runs git, requires exit 0 and returns its stdout. */
  async git(...args: string[]): Promise<string> {
    // Otherwise each commit starts a second git, to look for something to tidy.
    return succeeded(args, await this.exec(["git", "-c", "maintenance.auto=false", ...args]));
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.base, { recursive: true });
  }
}

function succeeded(args: readonly string[], { code, stdout, stderr }: ProcessResult): string {
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}
