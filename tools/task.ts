// What the scripts behind `deno task` share.
import { fromFileUrl } from "@std/path";
import { Refusal } from "../core/base/errors.ts";
import { writeAll } from "../core/base/store/files.ts";

export const REPOSITORY: string = fromFileUrl(new URL("..", import.meta.url));

/** A line of progress, on stderr. */
export function say(text: string): void {
  writeAll(Deno.stderr, `${text}\n`);
}

/** A line of results, on stdout. */
export function report(text: string): void {
  writeAll(Deno.stdout, `${text}\n`);
}

/** Runs the Deno that runs this script, in the repository and on this terminal, and returns its exit code. */
export async function runDeno(args: string[], env: Record<string, string> = {}): Promise<number> {
  return (await new Deno.Command(Deno.execPath(), { args, env, cwd: REPOSITORY }).spawn().status).code;
}

/** Runs a script's work and exits with its code. A `Refusal` is shown with no stack trace. */
export async function runTask(work: () => Promise<number | void>): Promise<never> {
  try {
    Deno.exit(await work() ?? 0);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(`error: ${error.message}`);
    Deno.exit(1);
  }
}
