// Starting a client in a place of its own, and reading what it printed and kept.
import { join, resolve } from "@std/path";
import * as v from "valibot";
import { attempt, messageOf } from "../../../base/errors.ts";
import { withSlashes } from "../../../base/platform.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../../../base/process/spawn.ts";
import { readText } from "../../../base/store/files.ts";
import type { Failure } from "../../client.ts";
import { plainFilesIn } from "../../scratch.ts";
import type { Place } from "./place.ts";

export interface Ended extends ProcessResult {
  /** Set when it could not be started, or ran out of time. */
  failure?: Failure;
}

interface StartOptions extends Pick<ProcessOptions, "stdin" | "tether" | "interrupt"> {
  env: Record<string, string>;
  timeoutSeconds: number;
  signal: AbortSignal;
  /** Gets each line of stdout as it comes. True stops the program. */
  stopsAt?(line: string): boolean;
}

/** Rejects with the signal's reason when aborted. */
export async function start(
  [program = "", ...args]: readonly string[],
  { cwd, temp }: Place,
  { env, timeoutSeconds, signal, stopsAt, ...options }: StartOptions,
): Promise<Ended> {
  signal.throwIfAborted();
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  signal.addEventListener("abort", abort);
  const ended = await runProcess([withSlashes(program).includes("/") ? resolve(program) : program, ...args], {
    ...options,
    cwd,
    env: { ...env, PWD: cwd, TMPDIR: temp },
    timeoutMs: timeoutSeconds * 1000,
    signal: stop.signal,
    sweep: true,
    onLine: (line) => stopsAt?.(line) && abort(),
  }).catch((error): Ended => {
    const failure: Failure = { reason: `cannot start ${program} (${messageOf(error)})`, outage: "client" };
    return { ending: "exit", code: 1, stdout: "", stderr: "", failure };
  });
  signal.removeEventListener("abort", abort);
  signal.throwIfAborted();
  return ended.ending === "timeout" ? { ...ended, failure: { reason: `timed out after ${timeoutSeconds}s` } } : ended;
}

/** The lines of JSON that fit. A wrapper may print others. */
export function linesFitting<S extends v.GenericSchema>(schema: S, text: string): v.InferOutput<S>[] {
  return text.split("\n").map((line) => v.safeParse(schema, attempt(() => JSON.parse(line))))
    .flatMap((read) => read.success ? [read.output] : []);
}

/** All the transcripts under a folder, as one text. */
export function transcriptsUnder(folder: string): string {
  return [...plainFilesIn(folder)].filter((name) => name.endsWith(".jsonl"))
    .map((name) => readText(join(folder, name)) ?? "").join("\n");
}
