import type { Word } from "./analysis.ts";

/** What the reader must know of a program's options. One that is not listed is read as taking no value. */
interface OptionSpec {
  /** Options that take a value, with their dashes: `-m`, `--message`. */
  valued?: readonly string[];
  /** Options whose value is optional, and so attached: `-i.bak`, `--in-place=.bak`. */
  attached?: readonly string[];
  /** Long options with no value. They are listed only so that their abbreviations are recognised. */
  flags?: readonly string[];
  /** Options end at the first operand, as for a program that runs another or has subcommands. */
  stopAtOperand?: boolean;
}

interface Option<W extends Word = Word> {
  /** With its dashes, out of its cluster, and in full if it abbreviates exactly one listed option. */
  name: string;
  value: W | null;
}

export interface Options<W extends Word = Word> {
  /** In the order given. */
  options: Option<W>[];
  /** The other words, those after `--` included. */
  operands: W[];
  /** How many operands come before `--`, or null when there is no `--`. */
  separator: number | null;
  has(...names: string[]): boolean;
  /** The last value given under any of these names. */
  value(...names: string[]): W | undefined;
  values(...names: string[]): W[];
}

function inFull(name: string, { valued = [], attached = [], flags = [] }: OptionSpec): string {
  const [only, ...others] = new Set([...valued, ...attached, ...flags].filter((listed) => listed.startsWith(name)));
  return only !== undefined && others.length === 0 && name !== "--" ? only : name;
}

/** Reads a program's arguments as `getopt_long` does. A word that does not visibly start with `-` is an operand. */
export function readOptions<W extends Word>(args: readonly W[], spec: OptionSpec = {}): Options<W> {
  const options: Option<W>[] = [];
  let operands: W[] = [];
  let separator: number | null = null;
  let at = 0;
  while (at < args.length && separator === null) {
    const word = args[at]!;
    const { text } = word;
    const isOperand = !text.startsWith("-") || text === "-";
    if (isOperand && spec.stopAtOperand) break;
    at++;
    if (isOperand) operands.push(word);
    else if (text === "--") separator = operands.length;
    else if (text.startsWith("--")) {
      const equals = text.indexOf("=");
      const name = inFull(equals < 0 ? text : text.slice(0, equals), spec);
      if (equals >= 0) options.push({ name, value: { ...word, text: text.slice(equals + 1) } });
      else options.push({ name, value: spec.valued?.includes(name) ? args[at++] ?? null : null });
    } else {
      // The letters of an expansion, as in `-$FLAGS`, are no options.
      for (let letter = 1; letter < text.length && (word.known || !"$`".includes(text[letter]!)); letter++) {
        const name = `-${text[letter]}`;
        const valued = spec.valued?.includes(name);
        if (letter + 1 < text.length && (valued || spec.attached?.includes(name))) {
          options.push({ name, value: { ...word, text: text.slice(letter + 1) } });
          break;
        }
        options.push({ name, value: valued ? args[at++] ?? null : null });
      }
    }
  }
  operands = operands.concat(args.slice(at));
  const values = (...names: string[]): W[] =>
    options.flatMap(({ name, value }) => value && names.includes(name) ? [value] : []);
  return {
    options,
    operands,
    separator,
    has: (...names) => options.some(({ name }) => names.includes(name)),
    value: (...names) => values(...names).at(-1),
    values,
  };
}

/** A word that is exactly this text. */
export function knownWord(text: string): Word {
  return { text, known: true };
}

/** The spec of a program from the options that take a value, separated by spaces. */
export function valued(names: string, more: OptionSpec = {}): OptionSpec {
  return { valued: names.split(" "), ...more };
}
