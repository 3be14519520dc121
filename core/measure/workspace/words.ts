// Whether a text says a rule's words again. Letter case, spacing and punctuation are ignored.

/** A shorter line of a rule file, such as a heading, is no rule. */
const RULE_WORDS = 3;

function wordsOf(text: string): string[] {
  // Chinese and Japanese have no spaces.
  return text.toLowerCase().replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")
    .replace(/^[ \t]*\d+[.)] /gm, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Tells whether a line repeats a line of these texts, or has `enough` words in a row of one, as a wrapped quote is. */
export function quotesFrom(texts: readonly string[], enough: 3 | 5 = 5): (line: string) => boolean {
  const rules = texts.flatMap((text) => text.split(/\n|[.!?] /)).map(wordsOf).filter((all) => all.length >= RULE_WORDS);
  const runs = (words: string[], size: number): string[] =>
    words.slice(size - 1).map((_, at) => words.slice(at, at + size).join(" "));
  const known = new Set(rules.flatMap((words) => runs(words, Math.min(words.length, enough))));
  return (line) => [3, 4, 5].some((size) => runs(wordsOf(line), size).some((run) => known.has(run)));
}

/** Tells whether a line has the words of a line of these texts, and no others. */
export function repeatsOf(texts: readonly string[]): (line: string) => boolean {
  const known = new Set(texts.flatMap((text) => text.split("\n")).map((line) => wordsOf(line).join(" ")));
  return (line) => known.has(wordsOf(line).join(" ") || "no words!");
}

/** The line, from 1, at which the content says all of the rule, however it is wrapped. Null when it does not. */
export function lineSaying(content: string, rule: string): number | null {
  const [words, lower] = [wordsOf(rule), content.toLowerCase()];
  if (words.length < RULE_WORDS || !words.every((word) => lower.includes(word))) return null;
  const lines = lower.split("\n").map((line) => wordsOf(line).map((word) => ` ${word}`).join(""));
  let at = `${lines.join("")} `.indexOf(` ${words.join(" ")} `);
  return at < 0 ? null : lines.findIndex(({ length }) => (at -= length) < 0) + 1;
}
