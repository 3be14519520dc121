import { join } from "@std/path";
import { sha256 } from "../../../base/hash.ts";
import type { Copy, Failure } from "../../client.ts";
import { removeTree } from "../../scratch.ts";
import type { Variables } from "../../shared/run/login.ts";
import { inPlace, type Place } from "../../shared/run/place.ts";
import { start } from "../../shared/run/process.ts";
import { claudeConfigDir, projectFolder } from "../environment.ts";
import { inputListingLoaded } from "./arrival.ts";
import { failureOf, reasonToStop } from "./failure.ts";
import { hideOuterProject, SETTING_SOURCES } from "./isolation.ts";
import type { Login } from "./login.ts";
import { eventsIn, readStream, type Stream } from "./stream.ts";
import type { Watch } from "./watch.ts";

const COMMAND_SECONDS = 30;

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
  listsLoaded?: boolean;
  /** Gives the prompt in place of `prompt`, and answers the client as it works. */
  watch?: Watch;
  /** The client answers this call by itself. */
  free?: boolean;
}

/** How the model is reached: by the `claude` client, or anything that takes its flags and prints its stream. */
export interface Route {
  program: string;
  login: Login;
}

export interface Outcome {
  stream: Stream;
  failure: Failure | null;
}

/** Lends `work` a place for the client, and then removes what the client filed about it in the user's folder. */
export function inSession<T>(copy: Copy | undefined, work: (place: Place) => Promise<T>): Promise<T> {
  return inPlace(copy, (place) => {
    if (!copy) hideOuterProject(place.cwd);
    return work(place);
  }, (cwd) => removeTree(projectFolder(cwd)));
}

function commandFor(
  { program, login }: Route,
  { home }: Place,
  call: Pick<Call, "settings" | "env">,
): { argv: string[]; env: Variables } {
  // In a file, because anyone on the machine can read a command line.
  const settings = join(home, "settings.json");
  Deno.writeTextFileSync(settings, JSON.stringify({ ...login.settings, ...call.settings }), { mode: 0o600 });
  const moved = /^[^/]/.test(Deno.env.get("CLAUDE_CONFIG_DIR") ?? "") && { CLAUDE_CONFIG_DIR: claudeConfigDir() };
  return {
    argv: [program, "--settings", settings],
    env: { ...login.env, ...FIXED_ENVIRONMENT, ...moved, ...call.env },
  };
}

/** The output of one of the client's free subcommands, with the login of a call. Empty when it cannot start. */
export function subcommand(route: Route, args: readonly string[], signal: AbortSignal): Promise<string> {
  return inSession(undefined, async (place) => {
    const { argv, env } = commandFor(route, place, {});
    const options = { env, signal, timeoutSeconds: COMMAND_SECONDS };
    return (await start([...argv, ...SETTING_SOURCES, ...args], place, options)).stdout;
  });
}

/** Runs `claude -p`. Rejects with the signal's reason when aborted. */
export async function callClient(route: Route, place: Place, call: Call, signal: AbortSignal): Promise<Outcome> {
  // The model is told the id and the paths, so in a copy they are fixed, and a repeated request can be cached.
  const id = place.copy ? `00000000-0000-4000-8000-${sha256(place.copy.top).slice(0, 12)}` : crypto.randomUUID();
  const { argv, env } = commandFor(route, place, call);
  argv.push("-p", "--output-format", "stream-json", "--verbose", "--session-id", id);
  if (call.model) argv.push("--model", call.model);
  if (call.listsLoaded || call.watch) argv.push("--input-format", "stream-json");
  let outage: Failure | null = null;
  const ended = await start([...argv, ...call.args], place, {
    env,
    signal,
    stdin: call.watch?.input ?? (call.listsLoaded ? inputListingLoaded(call.prompt) : call.prompt),
    timeoutSeconds: call.timeoutSeconds,
    tether: !call.free,
    // The client then gives the cost of its finished turns.
    interrupt: true,
    stopsAt(line): boolean {
      for (const event of eventsIn(line)) {
        call.watch?.see(event);
        outage ??= reasonToStop(event);
      }
      return outage !== null;
    },
  }).finally(() => {
    call.watch?.close();
    for (const folder of ["session-env", "file-history", "tasks"]) removeTree(join(claudeConfigDir(), folder, id));
  });
  const stream = readStream(ended.stdout);
  const failure = outage ?? failureOf(stream, ended, call.watch !== undefined);
  // While the client waits to retry, no request is under way.
  const cutShort = ended.ending !== "exit" && !failure?.retryAfterSeconds;
  if (cutShort || stream.init && !stream.result) stream.spend.costIncomplete = true;
  return { stream, failure };
}
