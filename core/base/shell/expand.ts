import { expandBraces } from "./braces.ts";
import { directoryValue, expandParameter, lookUp } from "./parameters.ts";
import { type Frame, TOO_DEEP } from "./reading.ts";
import type { Scope } from "./scope.ts";
import { type HereDoc, parseWords, type WordNode, type WordPart } from "./syntax.ts";
import { concat, EMPTY, joined, literal, unknown, type Value, withText } from "./value.ts";

/** Collects the fields of one word. */
class Fields {
  readonly #done: Value[] = [];
  #current: Value | null = null;

  add(value: Value): void {
    this.#current = concat(this.#current ?? EMPTY, value);
  }

  /** Adds the result of an unquoted expansion, which white space splits and which may hold a glob. */
  addSplit(value: Value): void {
    if (!value.possible) return this.add(value);
    value.text.split(/[ \t\n]+/).forEach((piece, at) => {
      if (at > 0) this.finish();
      const seen = value.seen === value.text ? piece : at === 0 ? value.seen : "";
      if (piece || !value.known) this.add(/[*?]/.test(piece) ? unknown(piece, seen) : { ...value, text: piece, seen });
    });
  }

  finish(): Value[] {
    if (this.#current) this.#done.push(this.#current);
    this.#current = null;
    return this.#done;
  }
}

function spelt(text: string, frame: Frame): Value {
  return frame.partial && /[$`]|\{\}/.test(text) ? unknown(text, text) : literal(text);
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

function valuesOf(part: WordPart, scope: Scope, frame: Frame): readonly Value[] {
  const { reading } = frame;
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return [spelt(part.value, frame)];
    case "AnsiCQuoted":
      return [literal(part.value, /\\[uUx0-7]/.test(part.text) ? part.text.slice(2, -1) : part.value)];
    case "SimpleExpansion": {
      const values = lookUp(part.text.slice(1), scope) ?? [unknown(part.text)];
      return part.text === "$@" ? values : [joined(part.text === "$*" ? values : values.slice(0, 1), " ")];
    }
    case "ParameterExpansion":
      return expandParameter(part, scope, (word) => expandText(word, scope, { ...frame, depth: frame.depth + 1 }));
    case "CommandExpansion":
    case "ProcessSubstitution": {
      if (!part.script) reading.cannotRead(TOO_DEEP);
      const output = part.script
        ? reading.walk(part.script, scope, { ...frame, call: undefined, jumps: [] }).output
        : unknown();
      if (part.type === "ProcessSubstitution") return [literal(reading.pipe(output), "")];
      // Text that a program makes from literal text, such as a heredoc with variables, is worth more than its source.
      const shown = output.known || output.text.trim() !== "";
      return [shown ? withText(output, withoutFinalNewlines(output.text)) : { ...output, text: part.text }];
    }
    default:
      reading.walk(part, scope, frame);
      return [unknown(part.text, part.type === "ArithmeticExpansion" ? "" : part.text)];
  }
}

function addParts(parts: readonly WordPart[], fields: Fields, split: boolean, scope: Scope, frame: Frame): void {
  for (const part of parts) {
    if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
      // Quotes make a field even of nothing, except around an empty array.
      if (!/^"\$(?:@|\{@\}|\{\w+\[@\]\})"$/.test(part.text)) fields.add(EMPTY);
      addParts(part.parts, fields, false, scope, frame);
      continue;
    }
    const splits = split && part.type.endsWith("Expansion");
    valuesOf(part, scope, frame).forEach((value, at) => {
      frame.reading.spend(20 + value.text.length + value.seen.length);
      if (at > 0) fields.finish();
      if (splits) fields.addSplit(value);
      else fields.add(value);
    });
  }
}

function fieldsOf(word: WordNode, split: boolean, scope: Scope, frame: Frame): Value[] {
  const fields = new Fields();
  let parts = word.parts ?? [{ ...word, type: "Literal", text: word.text, value: word.value }];
  const [first] = parts;
  const tilde = /^~[\w+.-]*(?=\/|$)/.exec(word.text)?.[0];
  if (tilde && first?.type === "Literal") {
    const home = tilde === "~" ? lookUp("HOME", scope)?.[0] : undefined;
    fields.add(home ?? directoryValue(tilde === "~+" ? scope.dirs : tilde === "~-" ? scope.previous : [], tilde));
    parts = [{ ...first, value: first.value.slice(tilde.length) }, ...parts.slice(1)];
  }
  addParts(parts, fields, split, scope, frame);
  return fields.finish();
}

/** The arguments that a word becomes. Commands inside it are read on the way. */
export function expandWord(word: WordNode, scope: Scope, frame: Frame): Value[] {
  const braced = word.parts?.some(({ type }) => type === "BraceExpansion");
  const words = braced ? expandBraces(word, frame.reading).flatMap(parseWords) : [word];
  return words.flatMap((one) => fieldsOf(one, true, scope, frame));
}

/** The value of a word where nothing is split, as in an assignment. */
export function expandText(word: WordNode, scope: Scope, frame: Frame): Value {
  return joined(fieldsOf(word, false, scope, frame), " ");
}

export function expandHeredoc({ body, delimiter, operator }: HereDoc, scope: Scope, frame: Frame): Value {
  frame.reading.spend(body.text.length);
  const fields = new Fields();
  if (delimiter?.quoted) fields.add(spelt(body.text, frame));
  else if (body.parts) addParts(body.parts, fields, false, scope, frame);
  else fields.add(spelt(body.text.replace(/\\([$`\\])|\\\n/g, "$1"), frame));
  const value = joined(fields.finish(), " ");
  return operator === "<<-" ? withText(value, value.text.replace(/^\t+/gm, "")) : value;
}
