import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { runWithBytes } from "../../base/process/quick.ts";
import type { When } from "./when.ts";

/** One system's way to start a script every week. It keeps at most one entry of ours, and touches no other. */
export interface Scheduler {
  /** Where the entry is, for people and for the record of installations. */
  place(): string;
  /** The text that `put` gives the system. */
  entry(when: When, script: string): string;
  /** `off` is an entry that is there and will not start. */
  state(): Promise<"absent" | "off" | "on">;
  /** Adds the entry, or replaces it. */
  put(entry: string): Promise<void>;
  /** Takes out an entry that is there. */
  drop(): Promise<void>;
}

/** Runs a scheduler's own program. Its input and output are bytes, since a crontab can be in any encoding. */
export async function ask(argv: readonly string[], input: Uint8Array = new Uint8Array()): Promise<Deno.CommandOutput> {
  try {
    return await runWithBytes(argv, input, { LC_ALL: "C" });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Refusal(`${argv[0]} is not on the PATH. Install it, or start trimwrit weekly from another scheduler.`);
  }
}

export function errorText({ stderr }: Deno.CommandOutput): string {
  return oneLine(new TextDecoder().decode(stderr));
}

export function failed(argv: readonly string[], output: Deno.CommandOutput): Refusal {
  const why = errorText(output) || `exit ${output.code}`;
  return new Refusal(`${argv.slice(0, 2).join(" ")} failed (${why}). Put that right, then run this again.`);
}

/** As `ask`, and refuses a failure. */
export async function demand(argv: readonly string[], input?: Uint8Array): Promise<void> {
  const output = await ask(argv, input);
  if (!output.success) throw failed(argv, output);
}

/** Text as the content of an XML element. Line ends are spelled out, since a parser would normalise them. */
export function xmlText(text: string): string {
  return text.replace(/[&<>\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}
