import { isMark, type Words } from "./words.ts";

/** Where a phrase lies: `words.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

/** The most words that `...` stands for. */
const GAP = 6;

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
  const fits = word !== undefined && (choices === "*" ? !isMark(word) : choices.split("|").includes(word));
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
  #index?: Map<string, string[][]>;

  constructor(private readonly list: string) {}

  #startingWith(word: string): string[][] | undefined {
    if (!this.#index) {
      this.#index = new Map();
      for (const phrase of this.list.split(/[,\n]/)) {
        const [first, ...steps] = phrase.trim().split(" ");
        for (const key of first ? first.split("|") : []) this.#index.set(key, [...this.#index.get(key) ?? [], steps]);
      }
    }
    return this.#index.get(word);
  }

  /** The end of the longest phrase that starts at this word, or -1. */
  endAt(words: Words, start: number): number {
    const candidates = this.#startingWith(words[start] ?? "");
    return candidates ? Math.max(...candidates.map((steps) => endOf(steps, 0, words, start + 1))) : -1;
  }

  startsAt(words: Words, start = 0): boolean {
    return this.endAt(words, start) !== -1;
  }

  /** The first phrase that starts at `from` or later. */
  find(words: Words, from = 0): Span | null {
    for (let start = from; start < words.length; start++) {
      const end = this.endAt(words, start);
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
