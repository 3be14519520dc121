// Starting a client in a place of its own, and reading what it printed and kept.
import { DELIMITER, isAbsolute, join, relative } from "@std/path";
import * as v from "valibot";
import { messageOf } from "../../base/errors.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../../base/process/spawn.ts";
import { readText } from "../../base/store/files.ts";
import { isInside, statOf } from "../../base/store/paths.ts";
import { excerpt } from "../../base/text.ts";
import type { Failure } from "../client.ts";
import { filesUnder } from "../scratch.ts";
import type { Call, Place } from "./client.ts";
import { byUsualNames } from "../../base/platform.ts";

export type Variables = Record<string, string>;

/** Our environment, less what `steers` the client or ties it to the repository around us. */
export function inherited(steers: (name: string) => boolean): Variables {
  const env = Object.fromEntries(
    Object.entries(byUsualNames(Deno.env.toObject())).filter(([name]) =>
      !steers(name) && !/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name)
    ),
  );
  // The client is not confined, so it must not find a program that the run wrote.
  return { ...env, ...env.PATH && { PATH: env.PATH.split(DELIMITER).filter(isAbsolute).join(DELIMITER) } };
}

/** Links those of `names` that exist. A copy would lose a token that the client renews. */
export function linkInto(folder: string, from: string, names: readonly string[]): void {
  Deno.mkdirSync(folder, { recursive: true });
  for (const name of names) if (statOf(join(from, name))) Deno.symlinkSync(join(from, name), join(folder, name));
}

/** Gives the outage when the program cannot be started. Rejects with the signal's reason when aborted. */
export async function start(
  argv: readonly string[],
  { cwd, temp }: Place,
  { prompt, timeoutSeconds }: Pick<Call, "prompt" | "timeoutSeconds">,
  options: Pick<ProcessOptions, "onLine" | "tether"> & { env: Variables; signal: AbortSignal; stop?: AbortController },
): Promise<ProcessResult | Failure> {
  const { signal, stop = new AbortController() } = options;
  signal.throwIfAborted();
  const abort = (): void => stop.abort();
  signal.addEventListener("abort", abort);
  const result = await runProcess(argv, {
    ...options,
    cwd,
    env: { ...options.env, PWD: cwd, TMPDIR: temp },
    stdin: prompt,
    timeoutMs: timeoutSeconds * 1000,
    signal: stop.signal,
    sweep: true,
  }).catch((error): Failure => ({ reason: `cannot start ${argv[0]} (${messageOf(error)})`, outage: "client" }));
  signal.removeEventListener("abort", abort);
  signal.throwIfAborted();
  return result;
}

/** The failure of a client that ended with no result. One that gives up before its first event will do so every time. */
export function crashOf({ code, stderr }: ProcessResult, hadEvents: boolean): Failure {
  const detail = excerpt(stderr.trim().split("\n").slice(-3).join(" "), 200);
  const reason = `the client exited with ${code} and no result${detail && `: ${detail}`}`;
  return hadEvents || code > 128 ? { reason } : { reason, outage: "client" };
}

/** The lines of JSON that fit. A wrapper may print others. */
export function linesFitting<S extends v.GenericSchema>(schema: S, text: string): v.InferOutput<S>[] {
  const Line = v.pipe(v.string(), v.parseJson(), schema as v.GenericSchema);
  return text.split("\n").map((line) => v.safeParse(Line, line)).flatMap((read) => read.success ? [read.output] : []);
}

/** All the transcripts under a folder, as one text. */
export function transcriptsUnder(folder: string): string {
  return [...filesUnder(folder)].filter((name) => name.endsWith(".jsonl"))
    .map((name) => readText(join(folder, name)) ?? "").join("\n");
}

/** A path in the copy, from the project's folder. Any other stays as it is. */
export function fromProject({ cwd, copy }: Pick<Place, "cwd" | "copy">, path: string): string {
  return isAbsolute(path) && isInside(copy?.top ?? cwd, path) ? relative(cwd, path).replaceAll("\\", "/") || "." : path;
}

/** For a `Payer`. The rest of a URL may hold a secret. */
export function gatewayAt(url: string | undefined): string | null {
  return url && URL.canParse(url) ? `the gateway ${new URL(url).host}` : null;
}
