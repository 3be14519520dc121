import { Buffer } from "node:buffer";
import { shellQuote } from "../../base/shell/quote.ts";
import { ask, demand, errorText, failed, type Scheduler } from "./scheduler.ts";
import type { When } from "./when.ts";

const MARKER = " # trimwrit-weekly";

/** Cron reads `%`, `\` and line ends before the shell does, whatever the quotes, so printf spells them from octal. */
function cronWord(path: string): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const spelled = path.replace(/[%\\\r\n]/g, octal);
  return spelled === path ? shellQuote(path) : `"$(printf ${shellQuote(spelled)})"`;
}

export function cronLine({ day, hour, minute }: When, script: string): string {
  return `${minute} ${hour} * * ${day} /bin/sh ${cronWord(script)}${MARKER}\n`;
}

function linesOf(table: string): string[] {
  return table.split(/(?<=\n)/);
}

function isOurs(line: string): boolean {
  return line.trimEnd().endsWith(MARKER);
}

/** The crontab with `line` in place of our lines, or else after the last complete line. "" takes ours out. */
export function withLine(table: string, line: string): string {
  const lines = linesOf(table);
  const first = lines.findIndex(isOurs);
  const at = first === -1 ? lines.findLastIndex((one) => one.endsWith("\n")) + 1 : first;
  return lines.filter((one) => !isOurs(one)).toSpliced(at, 0, line).join("");
}

/** One character for each byte, so that other entries go back exactly as they came. */
async function readTable(): Promise<string> {
  const argv = ["crontab", "-l"];
  const output = await ask(argv);
  if (output.success) return Buffer.from(output.stdout).toString("latin1");
  // Any other failure may hide entries that a write would wipe out. The second wording is BusyBox's.
  if (/no crontab for|can't open '[^'/]+': No such file/i.test(errorText(output))) return "";
  throw failed(argv, output);
}

async function writeLine(line: string): Promise<void> {
  const table = await readTable();
  const next = withLine(table, Buffer.from(line).toString("latin1"));
  if (next !== table) await demand(["crontab", "-"], Buffer.from(next, "latin1"));
}

export const CRON: Scheduler = {
  place: () => "crontab",
  entry: cronLine,
  async state() {
    const ours = linesOf(await readTable()).filter(isOurs);
    return ours.length === 0 ? "absent" : ours.every((line) => line.trimStart().startsWith("#")) ? "off" : "on";
  },
  put: writeLine,
  drop: () => writeLine(""),
};
