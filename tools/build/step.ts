import { stripVTControlCharacters } from "node:util";
import { Refusal } from "../../core/base/errors.ts";
import { type ProcessOptions, runProcess } from "../../core/base/process/spawn.ts";

/**
 * Runs one step of a build or an install quietly. Throws a `Refusal` with the program's own words when it is missing,
 * fails or runs out of time. `options.env` adds to our environment.
 */
export async function runStep(name: string, argv: readonly string[], options: ProcessOptions = {}): Promise<void> {
  const env = { ...Deno.env.toObject(), DENO_NO_UPDATE_CHECK: "1", ...options.env };
  const { ending, code, stdout, stderr } = await runProcess(argv, { ...options, env }).catch((error) => {
    throw error instanceof Deno.errors.NotFound ? new Refusal(`${name} failed: ${argv[0]} is not installed.`) : error;
  });
  if (ending === "timeout") throw new Refusal(`${name} did not finish in time.`);
  if (code !== 0) throw new Refusal(`${name} failed:\n${stripVTControlCharacters(stdout + stderr).trim()}`);
}
