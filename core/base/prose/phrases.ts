import { isMark, type Words } from "./words.ts";

/** Where a phrase lies: `words.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

/** The most words that `...` stands for. */
const GAP = 6;
const LATER_STEPS = /([^\s,]) [^,\n]*/g;

/** Whether the word is among choices such as `a|b`. */
export function isOneOf(word: string | undefined, choices: string): boolean {
  return word !== undefined && choices.split("|").includes(word);
}

/** Whether any of the words is among such choices. */
export function hasOneOf(words: Words, choices: string): boolean {
  return choices.split("|").some((choice) => words.includes(choice));
}

function endOf(steps: readonly string[], step: number, words: Words, at: number): number {
  const wanted = steps[step];
  if (wanted === undefined) return at;
  const word = words[at];
  if (wanted === "$") return word === undefined || isMark(word) ? at : -1;
  if (wanted === "...") {
    for (let next = at; next <= at + GAP; next++) {
      const end = endOf(steps, step + 1, words, next);
      if (end !== -1 || isMark(words[next])) return end;
    }
    return -1;
  }
  const optional = wanted.endsWith("?");
  const choices = optional ? wanted.slice(0, -1) : wanted;
  const fits = choices === "*" ? word !== undefined && !isMark(word) : isOneOf(word, choices);
  const end = fits ? endOf(steps, step + 1, words, at + 1) : -1;
  return end === -1 && optional ? endOf(steps, step + 1, words, at) : end;
}

/**
 * A list of phrases, parted by commas or line ends and spelt as `wordsOf` gives them (`i will`, `j' ai`). After its
 * first word, which is plain or a choice, a phrase may hold `a|b` (either), `a?` and `a|b?` (optional), `*` (any word),
 * `...` (up to six words of the same clause) and a closing `$` (the clause ends here).
 * It is indexed on first use, and a search costs one look-up for each word.
 */
export class Phrases {
  #firstWords?: ReadonlySet<string>;
  readonly #steps = new Map<string, string[][]>();

  constructor(private readonly list: string) {}

  /** A hook runs once and meets few of the phrases, so each is taken apart only when its first word turns up. */
  #startingWith(word: string): string[][] {
    if (!this.#steps.has(word)) {
      const phrases = this.list.split(/[,\n]/).filter((phrase) => phrase.includes(word))
        .map((phrase) => phrase.trim().split(" ")).filter(([first]) => first!.split("|").includes(word));
      this.#steps.set(word, phrases.map((steps) => steps.slice(1)));
    }
    return this.#steps.get(word)!;
  }

  #openers(): ReadonlySet<string> {
    return this.#firstWords ??= new Set(this.list.replace(LATER_STEPS, "$1").match(/[^\s,|]+/g));
  }

  /** The end of the longest phrase that starts at this word, or -1. */
  endAt(words: Words, start: number): number {
    const word = words[start] ?? "";
    if (!this.#openers().has(word)) return -1;
    return Math.max(...this.#startingWith(word).map((steps) => endOf(steps, 0, words, start + 1)));
  }

  startsAt(words: Words, start = 0): boolean {
    return this.endAt(words, start) !== -1;
  }

  /** The first phrase that starts at `from` or later. */
  find(words: Words, from = 0): Span | null {
    const openers = this.#openers();
    for (let start = from; start < words.length; start++) {
      const end = openers.has(words[start]!) ? this.endAt(words, start) : -1;
      if (end !== -1) return { start, end };
    }
    return null;
  }

  /** Every phrase, without overlaps. */
  findAll(words: Words): Span[] {
    const spans: Span[] = [];
    for (let span = this.find(words); span; span = this.find(words, span.end)) spans.push(span);
    return spans;
  }

  foundIn(words: Words): boolean {
    return this.find(words) !== null;
  }

  /** The place of the first word from `start` on that belongs to none of these phrases. */
  skip(words: Words, start = 0): number {
    let at = start;
    for (let end = this.endAt(words, at); end !== -1; end = this.endAt(words, at)) at = end;
    return at;
  }
}
