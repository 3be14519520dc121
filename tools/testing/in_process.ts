// Runs commands inside the test's own process. Each isolate has its own `Deno` object, on which this lays what a
// command would get from a process of its own: folder, variables, streams and the programs that it starts.
import { AsyncLocalStorage } from "node:async_hooks";
import { runCli } from "../../cli/dispatch.ts";
import { isHookCall, runHook } from "../../cli/hook.ts";
import { selfCommand } from "../../core/base/process/self.ts";
import type { ProcessOptions, ProcessResult } from "../../core/base/process/spawn.ts";
import { isHostChosen } from "../../core/host/registry.ts";
// Loaded first, so that a command's variables lie over the test's.
import "./env.ts";
import { Sandbox } from "./sandbox.ts";

/** One start of a program. It adds to `stdout` and `stderr`. */
export interface Start {
  args: readonly string[];
  cwd: string;
  env: Record<string, string>;
  stdin: string;
  stdout: string;
  stderr: string;
}

/** Stands in for a program, and gives its exit code. */
export type Program = (start: Start) => Promise<number>;
type Programs = Readonly<Record<string, Program>>;

interface Running {
  start: Start;
  programs: Programs;
}

const context = new AsyncLocalStorage<Running>();
const unfinished = new Set<Running | undefined>();

/** The command whose code is running. Deno can hand the context of a finished one on to the next test. */
function running(): Running | undefined {
  return unfinished.has(context.getStore()) ? context.getStore() : undefined;
}

/**
 * A sandbox whose commands and hooks need no process and no build. Signals, terminals, another host's hooks and
 * patterns that run away need a process, and so a plain `Sandbox`.
 */
export class InProcess extends Sandbox {
  /** What runs in place of a program that a command starts, by its name. */
  readonly programs: Record<string, Program> = {};

  override async exec(argv: readonly string[], options: ProcessOptions = {}): Promise<ProcessResult> {
    if (!startsWith(argv, this.program)) return await super.exec(argv, options);
    const { cwd = this.dir } = options;
    const stdin = typeof options.stdin === "object" ? await new Response(options.stdin).text() : options.stdin ?? "";
    const env = { ...this.env, ...options.env };
    const start = { args: argv.slice(this.program.length), cwd, env, stdin, stdout: "", stderr: "" };
    const code = await runCommand(start, this.programs);
    return { ending: "exit", code, stdout: start.stdout, stderr: start.stderr };
  }

  /** Runs `work` as if it were a command, so that the programs which it starts run here too. */
  within<T>(work: () => Promise<T>): Promise<T> {
    const start = { args: [], cwd: this.dir, env: this.env, stdin: "", stdout: "", stderr: "" };
    return runAs({ start, programs: this.programs }, work);
  }
}

function startsWith(argv: readonly string[], words: readonly string[]): boolean {
  return words.every((word, index) => word === argv[index]);
}

async function runAs<T>(command: Running, work: () => Promise<T>): Promise<T> {
  unfinished.add(command);
  try {
    return await context.run(command, work);
  } finally {
    unfinished.delete(command);
  }
}

function runCommand(start: Start, programs: Programs): Promise<number> {
  const [name, ...words] = start.args;
  return runAs({ start, programs }, async () => {
    // A tether acts once its parent has been killed, and here there is none to kill.
    if (name === "--internal" && words[0] === "tether") return 0;
    if (!isHookCall(start.args)) return await runCli(start.args);
    await runHook(words);
    if (isHostChosen()) throw new Error("this hook chose its host for the rest of the process: use a plain Sandbox");
    return 0;
  });
}

/** Within a command, and only there, `owner[name]` calls `replacement`. A test may lay its own over a method. */
function during<T extends object>(
  owner: T,
  name: keyof T,
  // deno-lint-ignore no-explicit-any
  replacement: (start: Start, real: (...args: any[]) => unknown, ...args: any[]) => unknown,
): void {
  const real = (owner[name] as () => unknown).bind(owner);
  const value = (...args: []): unknown => {
    const start = running()?.start;
    return start ? replacement(start, real, ...args) : real(...args);
  };
  const holder = Object.hasOwn(owner, name) ? owner : Object.getPrototypeOf(owner);
  Object.defineProperty(holder, name, { value, writable: true, configurable: true });
}

during(Deno, "cwd", ({ cwd }) => cwd);
during(Deno.env, "get", ({ env }, _, name) => Object.hasOwn(env, name) ? env[name] : undefined);
during(Deno.env, "has", ({ env }, _, name) => Object.hasOwn(env, name));
during(Deno.env, "toObject", ({ env }) => ({ ...env }));
for (const name of ["makeTempDirSync", "makeTempFileSync"] as const) {
  during(Deno, name, ({ env }, real, options) => real({ dir: env.TMPDIR, ...options }));
}
// Ctrl-C stops the tests, not one command.
for (const name of ["addSignalListener", "removeSignalListener"] as const) during(Deno, name, () => {});
for (const stream of [Deno.stdin, Deno.stdout, Deno.stderr]) during(stream, "isTerminal", () => false);
for (const name of ["stdout", "stderr"] as const) {
  during(Deno[name], "writeSync", (start, _, bytes) => {
    start[name] += new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    return bytes.length;
  });
}
const unread = new WeakMap<Start, Uint8Array>();
during(Deno.stdin, "readSync", (start, _, buffer: Uint8Array) => {
  const bytes = unread.get(start) ?? new TextEncoder().encode(start.stdin);
  buffer.set(bytes.subarray(0, buffer.length));
  unread.set(start, bytes.subarray(buffer.length));
  return Math.min(bytes.length, buffer.length) || null;
});
const stdin = Object.getPrototypeOf(Deno.stdin);
Object.defineProperty(Deno.stdin, "readable", {
  get(): ReadableStream {
    const start = running()?.start;
    return start ? new Blob([start.stdin]).stream() : Reflect.get(stdin, "readable", Deno.stdin);
  },
});

/** Above every real process id. */
const NO_PID = 2 ** 30;
during(Deno, "kill", (_, real, pid, signal) => pid === NO_PID ? undefined : real(pid, signal));

/** What `spawn` gives for a program that runs here. Its output comes when it ends. */
function childOf(program: Program, start: Start, readsInput: boolean): object {
  const input = new TransformStream<Uint8Array, Uint8Array>();
  const text = new Response(input.readable).text();
  const status = (async (): Promise<{ code: number; success: boolean }> => {
    if (readsInput) start.stdin = await text;
    const code = await program(start);
    return { code, success: code === 0 };
  })();
  const output = (name: "stdout" | "stderr"): ReadableStream =>
    ReadableStream.from((async function* (): AsyncGenerator<Uint8Array> {
      await status;
      yield new TextEncoder().encode(start[name]);
    })());
  return { pid: NO_PID, stdin: input.writable, stdout: output("stdout"), stderr: output("stderr"), status };
}

Object.defineProperty(Deno, "Command", {
  value: new Proxy(Deno.Command, {
    construct(Command, [name, options = {}]: [string, Deno.CommandOptions?]): object {
      const parent = running();
      if (!parent) return new Command(name, options);
      const { args = [] } = options;
      const cwd = `${options.cwd ?? parent.start.cwd}`;
      const env = { ...options.clearEnv ? {} : parent.start.env, ...options.env };
      const [self, argv] = [selfCommand(), [name, ...args]];
      const isSelf = startsWith(argv, self);
      const program = isSelf ? (start: Start) => runCommand(start, parent.programs) : parent.programs[name];
      if (!program) return new Command(name, { ...options, cwd, env, clearEnv: true });
      const start = { args: isSelf ? argv.slice(self.length) : args, cwd, env, stdin: "", stdout: "", stderr: "" };
      return { spawn: () => childOf(program, start, !start.args.includes("tether")) };
    },
  }),
});
