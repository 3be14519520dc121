import type { Word } from "./analysis.ts";

/** A word or a stream of text, with what the analysis keeps to itself. */
export interface Value extends Word {
  /** Whether `text` is at least one value that it can have, such as the default of `${VAR:-x}`. */
  possible: boolean;
  /** The text in it that the command spells out, with escapes for characters left as they were written. */
  seen: string;
  /** The file whose content it is. That is read only if it is run as a script. */
  file?: string;
}

export function literal(text: string, seen = text): Value {
  return { text, known: true, possible: true, seen };
}

export function unknown(text = "", seen = ""): Value {
  return { text, known: false, possible: false, seen };
}

export const EMPTY: Value = literal("");

/** Stands for a process id, a random number or a field of a date. */
export const SOME_NUMBER = "0";

/** The words that hand this text to a shell. */
export function throughShell(text: Value): Value[] {
  return [literal("sh"), literal("-c"), text];
}

export function concat(a: Value, b: Value): Value {
  if (a.known && a.text === "") return b;
  if (b.known && b.text === "") return a;
  const possible = a.possible && b.possible;
  return { text: a.text + b.text, known: a.known && b.known, possible, seen: a.seen + b.seen };
}

export function joined(values: readonly Value[], separator = ""): Value {
  const between = literal(separator);
  return values.reduce((all, value, at) => concat(at > 0 ? concat(all, between) : all, value), EMPTY);
}

/** The value with another text that was made from its own. */
export function withText(value: Value, text: string): Value {
  return { ...value, text, seen: value.seen === value.text ? text : value.seen };
}

export function toWord({ text, known }: Value): Word {
  return { text, known };
}

/** Splits `NAME=value`. Null for any other word. */
export function assignmentIn(word: Value): [string, Value] | null {
  const name = /^[A-Za-z_]\w*(?==)/.exec(word.text)?.[0];
  return name ? [name, withText(word, word.text.slice(name.length + 1))] : null;
}
