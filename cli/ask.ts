import { delay } from "@std/async/delay";
import { Refusal } from "../core/base/errors.ts";
import { visible, writeRaw } from "./output.ts";

const HANGUP_MS = 200;

/** Asks on the terminal, and returns the line that is typed. Null at the end of the input, or on the signal. */
export async function askLine(prompt: string, signal: AbortSignal): Promise<string | null> {
  writeRaw(Deno.stderr, visible(prompt));
  const line = new Uint8Array(256);
  const aborted = new Promise<null>((resolve) => signal.addEventListener("abort", () => resolve(null)));
  const length = await Promise.race([Deno.stdin.read(line).catch(() => null), aborted]);
  // A closed terminal ends the input just before its signal arrives, and it is the signal that sets the exit code.
  if (length === null && !signal.aborted) await delay(HANGUP_MS);
  return length === null ? null : new TextDecoder().decode(line.subarray(0, length)).trim();
}

/**
 * Asks a yes-or-no question on the terminal. With nobody there to answer, it refuses and names `flag`. Unlike
 * `confirm`, it gives way to the signal, which counts as a no.
 */
export async function askYes(
  question: string,
  flag: string,
  signal: AbortSignal,
  byDefault: boolean = false,
): Promise<boolean> {
  if (!Deno.stdin.isTerminal()) throw new Refusal(`there is no terminal to ask for a yes on. Pass ${flag}.`);
  const typed = await askLine(`${question} ${byDefault ? "[Y/n]" : "[y/N]"} `, signal);
  return typed === "" ? byDefault : /^y(es)?$/i.test(typed ?? "");
}
