export interface ProcessOptions {
  cwd?: string;
  /** The child's whole environment. Without it, ours is inherited. */
  env?: Record<string, string>;
  stdin?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ProcessResult {
  /** `exit` when it ended by itself; otherwise we stopped it, and the output is what it had written by then. */
  ending: "exit" | "timeout" | "aborted";
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a program with no shell, and resolves only once it is gone. Throws when it cannot be started. */
export async function runProcess(argv: readonly string[], options: ProcessOptions = {}): Promise<ProcessResult> {
  const [program = "", ...args] = argv;
  const { cwd, env, stdin = "", timeoutMs, signal } = options;
  const child = new Deno.Command(program, {
    args,
    cwd,
    env,
    clearEnv: env !== undefined,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  let ending: ProcessResult["ending"] = "exit";
  const stop = (reason: ProcessResult["ending"]): void => {
    ending = reason;
    try {
      child.kill("SIGKILL");
    } catch { /* It has just ended by itself. */ }
  };
  const abort = (): void => stop("aborted");
  const timer = timeoutMs === undefined ? undefined : setTimeout(() => stop("timeout"), timeoutMs);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  // A program may exit without reading its input.
  const fed = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const [output] = await Promise.all([child.output(), fed]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  const decoder = new TextDecoder();
  return { ending, code: output.code, stdout: decoder.decode(output.stdout), stderr: decoder.decode(output.stderr) };
}
