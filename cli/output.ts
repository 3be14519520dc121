import * as colors from "@std/fmt/colors";
import { ownCommand, runnable } from "../core/base/install/own_command.ts";
import { lastOfEach } from "../core/base/memo.ts";
import { writeAll } from "../core/base/store/files.ts";
import type { Damage } from "../core/base/store/jsonl.ts";
import type { Json } from "./json.ts";

export type Color = "bold" | "cyan" | "dim" | "green" | "red" | "yellow";

type Stream = typeof Deno.stdout;
const closed = new Set<Stream>();

/** Writes as it is. Once a reader has gone the rest is dropped, so that the work in hand still ends cleanly. */
export function writeRaw(stream: Stream, text: string): void {
  if (closed.has(stream)) return;
  try {
    writeAll(stream, text);
  } catch (error) {
    // A terminal that has been closed answers with EIO.
    if (!(error instanceof Deno.errors.BrokenPipe) && !/\(os error 5\)/.test(`${error}`)) throw error;
    closed.add(stream);
  }
}

/** Spells out control and text-direction characters, so that users' text cannot drive the terminal. */
export function visible(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Makes text safe to show, in colour when stdout is a terminal and NO_COLOR is not set. */
export function paint(text: string, color?: Color): string {
  return color && Deno.stdout.isTerminal() ? colors[color](visible(text)) : visible(text);
}

/** A line on stdout in which no command is respelt. */
export function printExact(text: string, color?: Color): void {
  writeRaw(Deno.stdout, `${paint(text, color)}\n`);
}

let toldHowToStart = false;

/** A line of results, on stdout. In a pipe it may be data, so there a note says how to run the commands in it. */
export function print(text: string = "", color?: Color): void {
  const respelt = runnable(text);
  if (Deno.stdout.isTerminal()) return printExact(respelt, color);
  printExact(text, color);
  if (respelt === text || toldHowToStart) return;
  toldHowToStart = true;
  note(`trimwrit is not on your PATH. In its place, type ${ownCommand()}`);
}

/** Name the output, as in `printJson<"lint">(...)`. Without a name, no value compiles. */
export function printJson<Name extends keyof Json = never>(value: Json[Name]): void {
  printExact(JSON.stringify(value, null, 2));
}

/** A line of progress or advice, on stderr. */
export function note(text: string): void {
  writeRaw(Deno.stderr, `${visible(runnable(text))}\n`);
}

export function warn(text: string): void {
  note(`warning: ${text}`);
}

const MOST_DAMAGE_SHOWN = 10;

/** Names the lines of a log that could not be read, each once however often it was met. */
export function warnDamage(met: readonly Damage[]): void {
  const damage = lastOfEach(met, (one) => `${one.path}:${one.line}`);
  for (const { path, line, reason } of damage.slice(0, MOST_DAMAGE_SHOWN)) {
    warn(`${path}: line ${line} is damaged (${reason}). It is skipped and left in place.`);
  }
  if (damage.length > MOST_DAMAGE_SHOWN) warn(`${damage.length - MOST_DAMAGE_SHOWN} more lines are damaged.`);
}
