// Times whole processes against a baseline in the same run, so that a slow or busy machine moves both.
import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { bundle } from "../build/bundle.ts";
import { compile } from "../build/compile.ts";
import { report, REPOSITORY, runDeno } from "../task.ts";
import type { Sandbox } from "../testing/sandbox.ts";

export interface Launch {
  argv: readonly string[];
  stdin?: string;
  cwd?: string;
  env?: Record<string, string>;
  /** Called before each launch, outside the timing. */
  before?(): void;
}

/** A way to run the product, and an empty program that is run in the same way. Both need the latter's `env`. */
export interface Runtime {
  name: string;
  program: readonly string[];
  empty: Launch;
}

export function reportTable(heading: readonly string[], rows: readonly (readonly string[])[]): void {
  for (const row of [heading, heading.map(() => "---"), ...rows]) report(`| ${row.join(" | ")} |`);
}

let built: Promise<string> | undefined;

/** The path of the product, built once. */
export function product(): Promise<string> {
  return built ??= runDeno(["task", "--quiet", "build"]).then((code) => {
    if (code !== 0) throw new Refusal("the build failed.");
    return join(REPOSITORY, "dist", "trimwrit");
  });
}

/** Compiles a baseline program the way that the product is, and returns its path. */
export async function compileBaseline(box: Sandbox, name: string, source: string): Promise<string> {
  const folder = join(box.base, name);
  Deno.mkdirSync(folder);
  Deno.writeTextFileSync(join(folder, "main.ts"), source);
  await bundle(join(folder, "main.ts"), join(folder, "bundle"));
  await compile(join(folder, "bundle", "main.js"), join(folder, name));
  return join(folder, name);
}

/** Runs it once. It must exit 0. */
export async function launch(box: Sandbox, what: Launch): Promise<{ ms: number; stdout: string; stderr: string }> {
  const [program = "", ...args] = what.argv;
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const options = { args, cwd: what.cwd ?? box.dir, env: { ...box.env, ...what.env }, clearEnv: true, ...pipes };
  what.before?.();
  const start = performance.now();
  const child = new Deno.Command(program, options).spawn();
  const fed = new Blob([what.stdin ?? ""]).stream().pipeTo(child.stdin).catch(() => {/* It reads no input. */});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const ms = performance.now() - start;
  const decoder = new TextDecoder();
  if (code !== 0) throw new Refusal(`${what.argv.join(" ")} exited with ${code}: ${decoder.decode(stderr)}`);
  return { ms, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** The median time of each, in milliseconds. They take turns, after one round that warms the disk cache. */
export async function medians(box: Sandbox, launches: readonly Launch[], rounds: number): Promise<number[]> {
  const times = launches.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, what] of launches.entries()) {
      const { ms } = await launch(box, what);
      if (round > 0) times[index]!.push(ms);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]!);
}

/** Peak resident memory, as the system's `time` program reports it. */
export async function peakMemory(box: Sandbox, what: Launch): Promise<string> {
  if (!statOf("/usr/bin/time")) return "not measured: no /usr/bin/time";
  const mac = Deno.build.os === "darwin";
  const { stderr } = await launch(box, { ...what, argv: ["/usr/bin/time", mac ? "-l" : "-v", ...what.argv] });
  const size = Number(/\d+/.exec(/.*maximum resident set size.*/i.exec(stderr)![0])![0]);
  return `${Math.round(size / (mac ? 1e6 : 1e6 / 1024))} MB`;
}
