/** A sentence as `wordsOf` gives it. */
export type Words = readonly string[];

/** A placeholder, a word (file names, paths and hyphenated words are one), or a mark that parts clauses. */
const TOKEN = /\[(?:code|quote)\]|[a-z0-9à-öø-ÿœ]+(?:[-'._/][a-z0-9à-öø-ÿœ]+){0,40}|[,;:()|\u2013\u2014→]| -{1,2} /g;
const MARKS = new Set([",", ";", ":", "(", ")", "|", "-"]);
const ELISION = /^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu)'/;
const FRENCH_PRONOUNS = /(?:-(?:moi|toi|nous|vous|tu|je|le|la|les|lui|leur|y|en|ce|il|elle)){1,2}$/;
const IRREGULAR = new Map([
  ["won't", ["will", "not"]],
  ["can't", ["can", "not"]],
  ["cannot", ["can", "not"]],
  ["shan't", ["shall", "not"]],
  ["let's", ["let", "us"]],
]);
const ENDINGS = new Map([["ll", "will"], ["ve", "have"], ["re", "are"], ["m", "am"], ["d", "would"]]);
const SHORT_HAS = /'s(?= (?:already |just |now |also |all |not |never )?been\b)/g;
const TAKES_IS = new Set(["it", "that", "there", "here", "what", "he", "she", "who", "everything", "nothing"]);

function expand(token: string): string[] {
  if (" \u2013\u2014→".includes(token[0]!)) return ["-"];
  const irregular = IRREGULAR.get(token);
  if (irregular) return irregular;
  if (!token.includes("'") && !token.includes("-")) return [token];
  const elided = ELISION.exec(token)?.[0];
  if (elided) return [elided, ...expand(token.slice(elided.length))];
  if (token.endsWith("n't")) return [token.slice(0, -3), "not"];
  const [stem = "", ending = ""] = token.split("'");
  if (ending === "s") return [stem, TAKES_IS.has(stem) ? "is" : "'s"];
  if (ENDINGS.has(ending)) return [stem, ENDINGS.get(ending)!];
  return token.includes("-") && FRENCH_PRONOUNS.test(token) ? token.split("-") : [token];
}

/**
 * Lower-case words, with accents and without emphasis marks. Contractions are written out (`I’ll` is `i will`, `can't`
 * is `can not`, a possessive is `'s`), French ones are parted (`j'ai` is `j' ai`, `dis-moi` is `dis moi`), and each of
 * `, ; : ( ) |` is a word, as is `-` for any dash or arrow between words.
 */
export function wordsOf(sentence: string): string[] {
  const plain = sentence.normalize("NFC").toLowerCase().replace(/[’‘ʼ]/g, "'").replace(SHORT_HAS, " has");
  return (plain.match(TOKEN) ?? []).flatMap(expand);
}

/** Whether this word is punctuation that parts clauses. */
export function isMark(word: string | undefined): boolean {
  return MARKS.has(word ?? "");
}

export class WordSet extends Set<string> {
  /** A word beyond the end of a sentence is in no set. */
  declare has: (word: string | undefined) => boolean;

  foundIn(words: Words): boolean {
    return words.some((word) => this.has(word));
  }
}

/** A set from words parted by white space. */
export function wordSet(list: string): WordSet {
  return new WordSet(list.trim().split(/\s+/));
}
