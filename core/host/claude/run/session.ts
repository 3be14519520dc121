import { dirname, join, resolve } from "@std/path";
import { messageOf } from "../../../base/errors.ts";
import { sha256 } from "../../../base/hash.ts";
import { withSlashes } from "../../../base/platform.ts";
import { runProcess } from "../../../base/process/spawn.ts";
import type { Copy, Failure } from "../../client.ts";
import { abandonedScratch, makeScratch, removeTree } from "../../scratch.ts";
import { claudeConfigDir, projectFolder } from "../environment.ts";
import { witnessInput } from "./arrival.ts";
import { failureOf, reasonToStop } from "./failure.ts";
import { fenceOff, SETTING_SOURCES } from "./isolation.ts";
import type { Login } from "./login.ts";
import { parseEvent, readStream, type Stream } from "./stream.ts";
import type { Watch } from "./watch.ts";

const COMMAND_TIMEOUT_MS = 30_000;

const FIXED_ENVIRONMENT = {
  // About 4 s of retries, where the default is 180.
  CLAUDE_CODE_MAX_RETRIES: "3",
  // Evidence is filed under the model that was asked for.
  CLAUDE_CODE_NO_MODEL_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: "1",
  DISABLE_AUTOUPDATER: "1",
};

export interface Call {
  prompt: string;
  /** Without one, the client takes its own default. */
  model: string | undefined;
  args: string[];
  settings?: object;
  env?: Record<string, string>;
  timeoutSeconds: number;
  /** Has the client report each rule file that it loads. */
  witness?: boolean;
  /** Gives the prompt in place of `prompt`, and answers the client as it works. */
  watch?: Watch;
  /** The client answers this call by itself. */
  free?: boolean;
}

/** One start of the client in a scratch folder, or in a copy of a repository. Close it in a `finally`. */
export class Session {
  readonly #id: string;
  /** It holds our own files, out of the model's reach. */
  readonly #base: string;
  /** The client's working directory. */
  readonly cwd: string;

  constructor(readonly login: Login, readonly copy?: Copy) {
    // The model is told the id and the paths, so in a copy they are fixed, and a repeated request can be cached.
    this.#id = copy ? `00000000-0000-4000-8000-${sha256(copy.top).slice(0, 12)}` : crypto.randomUUID();
    this.#base = copy?.own ?? makeScratch();
    this.cwd = copy?.cwd ?? join(this.#base, "project");
  }

  /** The output of one of the client's free subcommands, with the login of a call. Empty when it cannot start. */
  async command(program: string, args: readonly string[], signal: AbortSignal): Promise<string> {
    const { argv, env } = this.#prepare(program, {});
    const options = { cwd: this.cwd, env, timeoutMs: COMMAND_TIMEOUT_MS, signal };
    const result = await runProcess([...argv, ...SETTING_SOURCES, ...args], options).catch(() => null);
    signal.throwIfAborted();
    return result?.stdout ?? "";
  }

  /** Runs `claude -p`. Rejects with the signal's reason when aborted. */
  async call(program: string, call: Call, signal: AbortSignal): Promise<{ stream: Stream; failure: Failure | null }> {
    signal.throwIfAborted();
    const { argv, env } = this.#prepare(program, call);
    argv.push("-p", "--output-format", "stream-json", "--verbose", "--session-id", this.#id);
    if (call.model) argv.push("--model", call.model);
    if (call.witness || call.watch) argv.push("--input-format", "stream-json");
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    signal.addEventListener("abort", abort);
    let outage: Failure | null = null;
    const result = await runProcess([...argv, ...call.args], {
      cwd: this.cwd,
      env,
      stdin: call.watch?.input ?? (call.witness ? witnessInput(call.prompt) : call.prompt),
      timeoutMs: call.timeoutSeconds * 1000,
      signal: stop.signal,
      sweep: true,
      tether: !call.free,
      // The client then gives the cost of its finished turns.
      interrupt: true,
      onLine: (line) => {
        const event = parseEvent(line);
        if (event === null) return;
        call.watch?.see(event);
        outage ??= reasonToStop(event);
        if (outage !== null) abort();
      },
    }).catch((error) => {
      const reason = `cannot start ${program} (${messageOf(error)})`;
      outage = { reason, outage: "client" };
      return null;
    });
    call.watch?.close();
    signal.removeEventListener("abort", abort);
    signal.throwIfAborted();
    const stream = readStream(result?.stdout ?? "");
    const failure = outage ?? failureOf(stream, result!, call.timeoutSeconds, call.watch !== undefined);
    // While the client waits to retry, no request is under way.
    const cutShort = result !== null && result.ending !== "exit" && !failure?.retryAfterSeconds;
    if (cutShort || stream.init && !stream.result) stream.spend.costIncomplete = true;
    return { stream, failure };
  }

  #prepare(program: string, call: Pick<Call, "settings" | "env">): { argv: string[]; env: Record<string, string> } {
    // In a file, because anyone on the machine can read a command line.
    const settings = join(this.#base, "settings.json");
    Deno.writeTextFileSync(settings, JSON.stringify({ ...this.login.settings, ...call.settings }), { mode: 0o600 });
    const tmp = this.copy?.temp ?? join(this.#base, "tmp");
    for (const folder of [this.cwd, tmp]) Deno.mkdirSync(folder, { recursive: true });
    if (!this.copy) fenceOff(this.cwd);
    const env = {
      ...this.login.env,
      ...FIXED_ENVIRONMENT,
      ...(/^[^/]/.test(Deno.env.get("CLAUDE_CONFIG_DIR") ?? "") ? { CLAUDE_CONFIG_DIR: claudeConfigDir() } : {}),
      PWD: this.cwd,
      TMPDIR: tmp,
      ...call.env,
    };
    return { argv: [withSlashes(program).includes("/") ? resolve(program) : program, "--settings", settings], env };
  }

  /** Removes the scratch folder and any that a killed process left, with what the client filed under them. */
  close(): void {
    if (this.copy) removeTree(projectFolder(this.cwd));
    for (const base of this.copy ? [] : [this.#base, ...abandonedScratch(dirname(this.#base))]) {
      removeTree(base);
      removeTree(projectFolder(join(base, "project")));
    }
    const config = claudeConfigDir();
    for (const folder of ["session-env", "file-history", "tasks"]) removeTree(join(config, folder, this.#id));
  }
}
