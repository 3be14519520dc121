import { cleanProse } from "./clean.ts";
import { type Words, wordsOf } from "./words.ts";

/** A bullet, a number, a check box or heading marks at the start of a line. */
const MARKER = /^\s*(?:#{1,6}\s+|(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s+)?)/;
const SENTENCE_END = /[.!?…][)*_"'”’»]{0,4}\s+/g;
const ABBREVIATION = /(?:^|[\s(])(?:e\.g|i\.e|vs|cf|approx|incl|resp|mrs?|dr|mme|p\.ex|ex|fig)$/i;

export function isListItem(line: string): boolean {
  return MARKER.test(line) && !isHeading(line);
}

export function isHeading(line: string): boolean {
  return /^\s*#{1,6}\s/.test(line);
}

/** The blocks between blank lines. A tight list or a table is one. */
export function paragraphsOf(text: string): string[] {
  return text.split(/\n[ \t\r]*\n/).map((paragraph) => paragraph.trim()).filter(Boolean);
}

/** Joins a line to the one before when it goes on in lower case, as wrapped text does. */
function unwrapped(text: string): string[] {
  const lines: string[] = [];
  let open = false;
  for (const line of text.split("\n").map((line) => line.trim())) {
    if (open && /^[a-zà-ÿ]/.test(line)) lines[lines.length - 1] += ` ${line}`;
    else lines.push(line.replace(MARKER, ""));
    open = line !== "" && !isHeading(line) && !/[|:.!?]$/.test(line);
  }
  return lines;
}

function splitLine(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of line.matchAll(SENTENCE_END)) {
    const end = index + mark.length;
    const before = line.slice(Math.max(0, index - 8), index);
    const goesOn = /(?:etc|\.\.)$/.test(before) && /[a-zà-ÿ]/.test(line.charAt(end));
    if (mark.startsWith(".") && (goesOn || ABBREVIATION.test(before))) continue;
    sentences.push(line.slice(start, end).trim());
    start = end;
  }
  return [...sentences, line.slice(start)];
}

/**
 * The sentences, with their closing punctuation and without list or heading marks. A list item, a heading and a table
 * row end one; the dots of file names, versions and abbreviations do not.
 */
export function sentencesOf(text: string): string[] {
  return unwrapped(text).flatMap(splitLine).filter((sentence) => /[\wÀ-\u1fff\u3040-\ud7ff]/.test(sentence));
}

/**
 * The last `length` characters or so: it reaches back to the start of the sentence that the cut falls in, so that no
 * negation is lost. Clean the text first, since a cut can fall inside a fence.
 */
export function tailOf(text: string, length: number): string {
  const whole = text.trimEnd();
  const cut = whole.length - length;
  if (cut <= 0) return whole;
  const floor = Math.max(0, cut - 400);
  const before = whole.slice(floor, cut);
  const start = Math.max(...["\n", ". ", "! ", "? "].map((end) => before.lastIndexOf(end))) + 1;
  return whole.slice(floor + start).trimStart();
}

export function isQuestion(sentence: string): boolean {
  return /\?[\s!)*_"'”’»|]*$/.test(sentence.slice(-12));
}

export interface Sentence {
  text: string;
  words: Words;
}

export function withWords(text: string): Sentence {
  return { text, words: wordsOf(text) };
}

/** What the author of a Markdown message says in their own voice, in its last `length` characters or so. */
export function ownSentences(message: string, length: number = Infinity): Sentence[] {
  return sentencesOf(tailOf(cleanProse(message), length)).map(withWords);
}
