// Whether English text tells the agent what to do, or only describes.
import { withoutFences } from "../../../base/prose/clean.ts";

const VERBS =
  `use run add keep write follow prefer ensure make check verify update put place name start read call create
  include ask avoid treat commit push open pass set define document implement handle return try be choose reuse test`
    .split(/\s+/).join("|");
const ORDER = new RegExp(
  `^(?:(?:when|before|after|if|for) [^,]{1,120}, )?(?:${VERBS}|always|never|do not|don't|please) (?!\\(|-|is |are )`,
  "i",
);
const DUTY = /\b(?:must|should|mandatory|make sure|be sure|you need to)\b/i;
/** After "never" or "always", these make the sentence a description: "never cached", "never by size". */
const DESCRIBES = String.raw`(?! (?:\w+(?:[^e]ed|[^su]s)|an?|the|in|on|by|from|to|zero|null|code)\b)`;
const PROHIBITION = new RegExp(
  String
    .raw`(?:^|[,;\u2014] ?| - )(?:(?:never|always)(?= )${DESCRIBES}|do not|don't|avoid)\b|\b(?:must|should) (?:not|never)\b`,
  "i",
);
const SHOUT = /\b(?:NEVER|ALWAYS|MANDATORY|CRITICAL|IMPORTANT|(?:DO|Do) NOT)\b/;
/** What an agent can do without having opened any file. */
const ACT = /\b(?:run|edit|modify|touch|access|read|open|commit|push|create|delete|install|cd|by hand|manually)\b/i;
const COMMON = /\b(?:the|and|of|to|with|for|is|are|in|from|by|when|uses?|all)\b/gi;

/** Prose only: no fenced code, emphasis or bullet, and each code span as one word. A label is a sentence of its own. */
export function plainSentences(text: string): string[] {
  return withoutFences(text)
    .replace(/`[^`]{1,300}`/g, "code").replaceAll("\u2019", "'")
    .replace(/[*_]{1,2}|\p{Extended_Pictographic}|\uFE0F/gu, "")
    .split(/\n[ \t]*(?:[-+>]|\d+[.)]|#+)? +|\n\n|[.!?:]\s|\|/)
    .map((sentence) => sentence.replace(/\s+/g, " ").replace(/^ ?(?:[-+>]|\d+[.)]|#+)? ?/, "").trim())
    .filter((sentence) => /\p{L}/u.test(sentence));
}

export function orders(sentence: string): boolean {
  return ORDER.test(sentence) || DUTY.test(sentence) || SHOUT.test(sentence);
}

/** The share of its prose, by length, that gives an order. */
export function orderShare(text: string): number {
  const length = (sentences: string[]): number => sentences.join("").length;
  const sentences = plainSentences(text);
  return length(sentences.filter(orders)) / Math.max(1, length(sentences));
}

/** Whether it forbids something, or raises its voice. */
export function insists(text: string): boolean {
  return SHOUT.test(text) ||
    plainSentences(text).some((sentence) =>
      PROHIBITION.test(sentence) || (ORDER.test(sentence) && / never /.test(sentence) && !/^always/i.test(sentence))
    );
}

/** Whether it forbids something that needs no open file, such as a command or an edit. */
export function forbidsAct(text: string): boolean {
  return plainSentences(text).some((sentence) => insists(sentence) && ACT.test(sentence));
}

/** False for prose in another language, whose orders would pass for descriptions. */
export function isEnglish(text: string): boolean {
  const prose = plainSentences(text).join(" ");
  const letters = prose.match(/\p{L}/gu)?.length ?? 0;
  const foreign = letters - (prose.match(/[a-z]/gi)?.length ?? 0);
  return foreign <= letters / 100 && (prose.match(COMMON)?.length ?? 0) >= Math.floor(letters / 250);
}
