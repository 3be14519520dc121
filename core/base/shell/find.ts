import type { Word } from "./analysis.ts";

const FIND_RUNS = ["-exec", "-execdir", "-ok", "-okdir"];
/** The tests and actions whose value is any text. */
const TAKES_TEXT = /^-(?:i?(?:l?name|path|wholename|regex)|printf)$/;

interface Split<W> {
  /** Its own paths, tests and actions, without any value that only looks like an action. */
  own: W[];
  /** Each command, with the word that starts it. */
  commands: { start: string; words: W[] }[];
}

/** Parts the words of `find` from those of the commands that it runs: after one of `starts`, up to `;` or `{} +`. */
export function splitFind<W extends Word>(args: readonly W[], starts: readonly string[] = FIND_RUNS): Split<W> {
  const split: Split<W> = { own: [], commands: [] };
  for (let at = 0; at < args.length; at++) {
    const start = args[at]!.text;
    split.own.push(args[at]!);
    if (TAKES_TEXT.test(start) && args[at + 1]?.text.startsWith("-")) at++;
    if (!starts.includes(start)) continue;
    const from = ++at;
    while (at < args.length && args[at]!.text !== ";" && !(args[at]!.text === "+" && args[at - 1]!.text === "{}")) at++;
    split.commands.push({ start, words: args.slice(from, at) });
  }
  return split;
}
