// Tells an edited rule from another rule. When in doubt it is another: a new id costs a draft, a wrong one misleads.
import { diffArrays } from "diff";
import { sumOf } from "@std/collections/sum-of";

const FILLER = new Set("a an the to of in on for and or is are be it this that you your please always".split(" "));
const NEGATION = /\b(?:no|not|never|avoid|forbidden|cannot|dont)\b|n['\u2019]t\b/i;

/** Scripts without spaces count by the character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu;

/** The share of words that must stay, in order: when words were only added or only dropped, and otherwise. */
const LEAST_WHEN_GROWN = 0.6;
const LEAST_WHEN_REWORDED = 0.76;

/** These keep the cost linear in the number of texts. */
const MOST_WORDS = 400;
const MOST_TEXTS_PER_WORD = 50;
const MOST_CANDIDATES = 8;

interface Wording {
  words: string[];
  negated: boolean;
}

function wordingOf(text: string): Wording {
  const plain = text.toLowerCase().replace(/^\s*\d+[.)] /, "").replace(/\bdo not\b|\bdon['\u2019]?t\b/g, "never");
  const words = (plain.match(WORD) ?? []).filter((word) => !FILLER.has(word)).slice(0, MOST_WORDS);
  // Only the first clause: "Use tabs, not spaces" still asks for tabs.
  const opening = plain.split(/[,;]|\.\s/, 1)[0]!;
  return { words: words.map((word) => word.replace(/(?<=...)s$/, "")), negated: NEGATION.test(opening) };
}

/** Up to 1, and 0 for two different rules. */
function likeness(a: Wording, b: Wording): number {
  if (a.negated !== b.negated) return 0;
  const kept = sumOf(diffArrays(a.words, b.words), (part) => part.added || part.removed ? 0 : part.count);
  const share = 2 * kept / (a.words.length + b.words.length);
  const grown = kept === Math.min(a.words.length, b.words.length);
  return share >= (grown ? LEAST_WHEN_GROWN : LEAST_WHEN_REWORDED) ? share : 0;
}

/** Whether most words of the one text are in the other, as when a rule has grown, or has been split. */
export function sharesWords(text: string): (other: string) => boolean {
  const own = new Set(wordingOf(text).words);
  return (other) => {
    const theirs = new Set(wordingOf(other).words);
    const shared = [...theirs].filter((word) => own.has(word)).length;
    return (shared > 0 && shared > own.size * LEAST_WHEN_GROWN) || (shared > 1 && shared === theirs.size);
  };
}

/** Indexes some items, and returns a search for those that could be an edit of a text. */
export function editsAmong<T extends { text: string }>(
  items: readonly T[],
): (text: string) => { item: T; likeness: number }[] {
  const wordings = items.map(({ text }) => wordingOf(text));
  const holders = new Map<string, number[]>();
  for (const [index, { words }] of wordings.entries()) {
    for (const word of new Set(words)) {
      const list = holders.get(word) ?? [];
      if (list.length < MOST_TEXTS_PER_WORD) list.push(index);
      holders.set(word, list);
    }
  }
  return (text) => {
    const wording = wordingOf(text);
    const votes = new Map<number, number>();
    for (const word of new Set(wording.words)) {
      const list = holders.get(word) ?? [];
      for (const index of list) votes.set(index, (votes.get(index) ?? 0) + 1 / list.length);
    }
    return [...votes].sort((a, b) => b[1] - a[1]).slice(0, MOST_CANDIDATES)
      .map(([index]) => ({ item: items[index]!, likeness: likeness(wording, wordings[index]!) }))
      .filter(({ likeness }) => likeness > 0);
  };
}
