// The parts of a sentence, and the words that turn a statement into something else, in English and French.
import { Phrases } from "./phrases.ts";
import { isMark, type Words } from "./words.ts";

export const NEGATIONS: Phrases = new Phrases(`
  not|no|never|nothing|none|neither|nor|nobody|without|unable
  ne|n'|pas|jamais|rien|aucun|aucune|sans|ni`);

export const CONDITIONS: Phrases = new Phrases(`
  if|unless|once|when|whenever|until|whether|assuming, as soon as, provided that, in case
  si|quand|lorsque|lorsqu', s' il|ils, dès que|qu', une fois, à condition, au cas où, à moins`);

/** The nearest words before the one at `at`. */
export function wordsBefore(words: Words, at: number, most: number): Words {
  return words.slice(Math.max(0, at - most), at);
}

/** The words before the first that fits, or all of them. */
export function beforeFirst(words: Words, fits: (word: string, at: number) => boolean): Words {
  const at = words.findIndex(fits);
  return at === -1 ? words : words.slice(0, at);
}

/** The words after the last that fits, or all of them. */
export function afterLast(words: Words, fits: (word: string) => boolean): Words {
  return words.slice(words.findLastIndex(fits) + 1);
}

/** The words of the same clause that come before the one at `at`: the nearest twenty at most. */
export function clauseBefore(words: Words, at: number): Words {
  return afterLast(wordsBefore(words, at, 20), isMark);
}

/** Whether a negation comes before this word in its clause. */
export function isNegatedAt(words: Words, at: number): boolean {
  return NEGATIONS.foundIn(clauseBefore(words, at));
}
