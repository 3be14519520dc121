import { Refusal } from "../core/base/errors.ts";
import { writeRaw } from "./output.ts";

const HANGUP_MS = 200;

/**
 * Asks a yes-or-no question on the terminal. With nobody there to answer, it refuses and names `flag`. Unlike
 * `confirm`, it gives way to the signal, which counts as a no.
 */
export async function askYes(question: string, flag: string, signal: AbortSignal): Promise<boolean> {
  if (!Deno.stdin.isTerminal()) throw new Refusal(`there is no terminal to ask for a yes on. Pass ${flag}.`);
  writeRaw(Deno.stderr, `${question} [y/N] `);
  const line = new Uint8Array(256);
  const aborted = new Promise<null>((resolve) => signal.addEventListener("abort", () => resolve(null)));
  const length = await Promise.race([Deno.stdin.read(line).catch(() => null), aborted]);
  // A closed terminal ends the input just before its signal arrives, and it is the signal that sets the exit code.
  if (length === null && !signal.aborted) await new Promise((resolve) => setTimeout(resolve, HANGUP_MS));
  return /^y(es)?$/i.test(new TextDecoder().decode(line.subarray(0, length ?? 0)).trim());
}
