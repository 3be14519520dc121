import { dirname } from "@std/path";
import { Refusal } from "../errors.ts";
import { lookAt } from "../store/paths.ts";
import type { Env } from "../shell/analysis.ts";

/** What decides which git runs and which config it reads. */
const VARIABLES = ["PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"];
const TIMEOUT_MS = 4000;
const USUAL_DEFAULTS = ["main", "master", "trunk", "develop"];

/** Read-only questions to git. Each starts a process, once: ask only about a command that could be refused. */
export class GitQueries {
  readonly #answers = new Map<string, Promise<string | null>>();

  /** A variable that `env` does not have is taken from this process. */
  constructor(private readonly env: Env) {}

  /** Git's output in `dir`, or in the nearest folder above it that exists. "" when git fails. */
  async output(dir: string, ...args: string[]): Promise<string> {
    return await this.answer(dir, ...args) ?? "";
  }

  /** As `output`, with null when git fails. */
  answer(dir: string, ...args: string[]): Promise<string | null> {
    while (!lookAt(dir)?.isDirectory) dir = dirname(dir);
    const key = JSON.stringify([dir, args]);
    if (!this.#answers.has(key)) this.#answers.set(key, this.#run(dir, args));
    return this.#answers.get(key)!;
  }

  /** Every value of every key that applies in `dir`, by lower-case key. The last value is the one that counts. */
  async config(dir: string): Promise<Map<string, string[]>> {
    const config = new Map<string, string[]>();
    for (const entry of (await this.output(dir, "config", "--list", "-z")).split("\0")) {
      const [name = "", ...lines] = entry.split("\n");
      const values = config.get(name.toLowerCase()) ?? [];
      values.push(lines.length === 0 ? "true" : lines.join("\n"));
      config.set(name.toLowerCase(), values);
    }
    return config;
  }

  /** The branch that a remote's HEAD names (origin first), else the first usual name that exists, else null. */
  async defaultBranch(dir: string): Promise<string | null> {
    const patterns = USUAL_DEFAULTS.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]);
    const format = "--format=%(refname) %(symref:lstrip=3)";
    const text = await this.output(dir, "for-each-ref", format, "refs/remotes/*/HEAD", ...patterns);
    const refs = new Map(text.split("\n").map((line) => line.split(" ") as [string, string]));
    return refs.get("refs/remotes/origin/HEAD") || [...refs.values()].find(Boolean) ||
      (patterns.find((ref) => refs.has(ref))?.split("/").at(-1) ?? null);
  }

  async #run(dir: string, args: string[]): Promise<string | null> {
    const { git } = await import("./run.ts");
    const values = VARIABLES.map((name) => [name, this.env(name) ?? Deno.env.get(name)]);
    const env = Object.fromEntries(values.filter(([, value]) => value !== undefined));
    // A repository's config can name a file monitor, which git would start.
    const safely = ["--no-optional-locks", "-c", "core.fsmonitor="];
    const result = await git(dir, [...safely, ...args], { env, timeoutMs: TIMEOUT_MS });
    if (result.ending !== "exit") throw new Refusal(`git ${args[0]} gave no answer in ${dir} within ${TIMEOUT_MS} ms.`);
    return result.code === 0 ? result.stdout : null;
  }
}
