import { join, resolve } from "@std/path";
import { messageOf } from "../base/errors.ts";
import { runProcess } from "../process/spawn.ts";
import type { Failure } from "./client.ts";
import { claudeConfigDir } from "./config_dir.ts";
import { cleanEnvironment, isLoginVariable } from "./environment.ts";
import { failureOf, longWait } from "./failure.ts";
import { projectFolder } from "./project_folder.ts";
import { fenceOff } from "./isolation.ts";
import { removeTree } from "./scratch.ts";
import { readSettings, userSettingsPath } from "./settings.ts";
import { readStream, type Stream } from "./stream.ts";

/** The keys of the user's settings that a login needs, and that isolation would otherwise drop. */
const LOGIN_KEYS = [
  ...["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper"],
  ...["customHeadersHelper", "forceLoginMethod", "forceLoginOrgUUID", "modelOverrides"],
];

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
  args: string[];
  settings?: object;
  env?: Record<string, string>;
  timeoutSeconds: number;
}

/** One start of the client in a scratch folder. Close it in a `finally`. */
export class Session {
  readonly #id: string = crypto.randomUUID();
  /** Private to the user. It holds our own files, out of the model's reach. */
  readonly base: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "trimwrit-" }));
  /** The client's working directory. */
  readonly cwd: string = join(this.base, "project");

  /** Runs `claude -p` with the user's login. Rejects with the signal's reason when aborted. */
  async call(program: string, call: Call, signal: AbortSignal): Promise<{ stream: Stream; failure: Failure | null }> {
    signal.throwIfAborted();
    const user = readSettings(userSettingsPath());
    const login = Object.fromEntries(LOGIN_KEYS.map((key) => [key, user[key]]));
    // In a file, because anyone on the machine can read a command line.
    const settings = join(this.base, "settings.json");
    Deno.writeTextFileSync(settings, JSON.stringify({ ...login, ...call.settings }), { mode: 0o600 });
    const tmp = join(this.base, "tmp");
    for (const folder of [this.cwd, tmp]) Deno.mkdirSync(folder, { recursive: true });
    fenceOff(this.cwd);

    const env = {
      ...cleanEnvironment(),
      ...Object.fromEntries(Object.entries(user.env).filter(([name]) => isLoginVariable(name))),
      ...FIXED_ENVIRONMENT,
      ...(/^[^/]/.test(Deno.env.get("CLAUDE_CONFIG_DIR") ?? "") ? { CLAUDE_CONFIG_DIR: claudeConfigDir() } : {}),
      PWD: this.cwd,
      TMPDIR: tmp,
      ...call.env,
    };
    const argv = [
      program.includes("/") ? resolve(program) : program,
      ...["-p", "--output-format", "stream-json", "--verbose", "--session-id", this.#id, "--settings", settings],
      ...call.args,
    ];
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    signal.addEventListener("abort", abort);
    let outage: Failure | null = null;
    const result = await runProcess(argv, {
      cwd: this.cwd,
      env,
      stdin: call.prompt,
      timeoutMs: call.timeoutSeconds * 1000,
      signal: stop.signal,
      sweep: true,
      onLine: (line) => {
        outage ??= longWait(line);
        if (outage !== null) abort();
      },
    }).catch((error) => {
      const reason = `cannot start ${program} (${messageOf(error)})`;
      outage = { reason, outage: "client" };
      return null;
    });
    signal.removeEventListener("abort", abort);
    signal.throwIfAborted();
    const stream = readStream(result?.stdout ?? "");
    return { stream, failure: outage ?? failureOf(stream, result!, call.timeoutSeconds) };
  }

  /** Removes the scratch folder, and what the client filed under this session in the user's config folder. */
  close(): void {
    removeTree(this.base);
    const config = claudeConfigDir();
    removeTree(projectFolder(this.cwd));
    for (const folder of ["session-env", "file-history", "tasks"]) removeTree(join(config, folder, this.#id));
  }
}
