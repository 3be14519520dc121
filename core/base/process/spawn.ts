import { unlessLate } from "../errors.ts";
import { command } from "./command.ts";
import { selfCommand } from "./self.ts";
import { ProcessTree, send } from "./tree.ts";

export interface ProcessOptions {
  cwd?: string;
  /** The child's whole environment. Without it, ours is inherited. */
  env?: Record<string, string>;
  stdin?: string | ReadableStream<Uint8Array>;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Also stops what the program leaves running when it ends by itself. */
  sweep?: boolean;
  /** Stops the program and all that it started even when this process is killed outright. */
  tether?: boolean;
  /** Stops it with SIGINT and a longer wait, for a program that then reports on its work. */
  interrupt?: boolean;
  /** Gets each complete line of stdout as it comes. */
  onLine?: (line: string) => void;
}

export interface ProcessResult {
  /** `exit` when it ended by itself; otherwise we stopped it, and the output is what it had written by then. */
  ending: "exit" | "timeout" | "aborted";
  code: number;
  stdout: string;
  stderr: string;
}

/** How long a program gets to release its locks and files after SIGTERM. */
const GRACE_MS = 500;
const REPORT_MS = 3000;

/** The wait for a pipe to close is cut into steps, so that a busy event loop cannot use it up with output unread. */
const DRAIN = { steps: 10, stepMs: 25 };

/**
 * Runs a program with no shell, and resolves only once it is gone. A timeout or an abort stops everything that it
 * started as well. Throws when it cannot be started.
 */
export async function runProcess(argv: readonly string[], options: ProcessOptions = {}): Promise<ProcessResult> {
  const tree = new ProcessTree();
  if (!options.tether) return await runTree(argv, options, tree);
  const words = [...selfCommand(), "--internal", "tether", tree.mark];
  const tether = command(words, { stdin: "piped", stdout: "null", stderr: "null" }).spawn();
  const writer = tether.stdin.getWriter();
  const onStart = (pid: number): unknown => writer.write(new TextEncoder().encode(`${pid}`)).catch(() => {});
  try {
    return await runTree(argv, options, tree, onStart);
  } finally {
    send(tether.pid, "SIGKILL");
    await tether.status;
    await writer.close().catch(() => {});
  }
}

async function runTree(
  argv: readonly string[],
  options: ProcessOptions,
  tree: ProcessTree,
  onStart?: (pid: number) => void,
): Promise<ProcessResult> {
  const { cwd, env, stdin = "", timeoutMs, signal } = options;
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = command(argv, { cwd, env: { ...env, [tree.mark]: "1" }, clearEnv: env !== undefined, ...pipes })
    .spawn();
  onStart?.(child.pid);

  let ending: ProcessResult["ending"] = "exit";
  const timers: ReturnType<typeof setTimeout>[] = [];
  const stop = (reason: ProcessResult["ending"]): void => {
    if (ending !== "exit") return;
    ending = reason;
    tree.stop(child.pid, options.interrupt ? "SIGINT" : "SIGTERM");
    timers.push(setTimeout(() => tree.kill(), options.interrupt ? REPORT_MS : GRACE_MS));
  };
  const abort = (): void => stop("aborted");
  if (timeoutMs !== undefined) timers.push(setTimeout(() => stop("timeout"), timeoutMs));
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);

  // A program may exit without reading its input.
  (typeof stdin === "string" ? new Blob([stdin]).stream() : stdin).pipeTo(child.stdin).catch(() => {});
  const readers = [collect(child.stdout, options.onLine), collect(child.stderr)] as const;
  const { code } = await child.status;
  timers.forEach((timer) => clearTimeout(timer));
  signal?.removeEventListener("abort", abort);
  if (ending !== "exit" || options.sweep) tree.kill();
  const [stdout, stderr] = await Promise.all([readers[0](), readers[1]()]);
  return { ending, code, stdout, stderr };
}

/** Starts to read a pipe. The function returned gives its text, even when a grandchild keeps the pipe open. */
function collect(pipe: ReadableStream<Uint8Array>, onLine?: (line: string) => void): () => Promise<string> {
  const reader = pipe.getReader();
  const decoder = new TextDecoder();
  let text = "";
  let partial = "";
  const closed = (async (): Promise<boolean> => {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const chunk = decoder.decode(read.value, { stream: true });
      text += chunk;
      if (onLine === undefined) continue;
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      lines.forEach((line) => onLine(line));
    }
    return true;
  })();
  return async () => {
    for (let step = 0; step < DRAIN.steps; step++) if (await unlessLate(closed, DRAIN.stepMs)) break;
    await reader.cancel();
    return text + decoder.decode();
  };
}
