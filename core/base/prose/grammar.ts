// Words that turn a statement into something else, in English and French.
import { Phrases } from "./phrases.ts";
import { isMark, type Words } from "./words.ts";

export const NEGATIONS: Phrases = new Phrases(`
  not|no|never|nothing|none|neither|nor|nobody|without|unable
  ne|n'|pas|jamais|rien|aucun|aucune|sans|ni`);

export const CONDITIONS: Phrases = new Phrases(`
  if|unless|once|when|whenever|until|whether|assuming, as soon as, provided that, in case
  si|quand|lorsque|lorsqu', s' il|ils, dès que|qu', une fois, à condition, au cas où, à moins`);

/** The words of the same clause that come before the one at `at`: the nearest twenty at most. */
export function clauseBefore(words: Words, at: number): Words {
  const before = words.slice(Math.max(0, at - 20), at);
  return before.slice(before.findLastIndex(isMark) + 1);
}

/** Whether a negation comes before this word in its clause. */
export function isNegatedAt(words: Words, at: number): boolean {
  return NEGATIONS.foundIn(clauseBefore(words, at));
}
