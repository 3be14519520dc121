import { cleanProse } from "../../prose/clean.ts";
import { sentencesOf } from "../../prose/sentences.ts";
import { isMark, type Words, wordSet, wordsOf } from "../../prose/words.ts";
import { ACKNOWLEDGEMENTS, FILLERS, HARMLESS, LEXICAL_SIGNALS, type LexicalSignal } from "./phrases.ts";

/** A prompt with this score or more is a candidate. */
export const THRESHOLD = 3;
export const REPEAT_WEIGHT = 6;

/** What happened around a prompt. It is harder to produce by chance than a word is. */
interface Circumstances {
  /** The agent has said or done something in this session. */
  answered: boolean;
  repeat: boolean;
  denial: boolean;
  interrupt: boolean;
  edited: boolean;
}

const STRUCTURAL = [["repeat", REPEAT_WEIGHT], ["denial", 5], ["interrupt", 3]] as const;
const LOST_APOSTROPHE = /\b(do|does|did|is|was|are|were|have|has|should|would|could)nt\b/gi;

const COMMON = wordSet(`
  the and for that this with you your are was have has from into can please again said told then them its our all
  der die das und ist den dem ein eine mit von bitte nochmal les des une est que pour dans avec sur encore
`);
const FEWEST_WORDS = 4;
const MOST_WORDS = 48;

/** The sentences that are the user's own: code and quotations are someone else's. */
function ownSentences(text: string): Words[] {
  const plain = text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replaceAll("ß", "ss");
  return sentencesOf(cleanProse(plain.replace(LOST_APOSTROPHE, "$1n't"))).map(wordsOf);
}

function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash >>> 12;
}

/** Stands for a prompt's content words, sorted. It is empty when they are too few to tell a repeat by. */
export function fingerprintOf(text: string): number[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu)?.filter((word) => !COMMON.has(word));
  const hashes = [...new Set(words?.map(hashOf))].sort((a, b) => a - b);
  return hashes.length < FEWEST_WORDS ? [] : hashes.slice(0, MOST_WORDS);
}

/** Whether at least half of all the words of two prompts are in both. */
export function areAlike(a: readonly number[], b: readonly number[]): boolean {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const order = a[i]! - b[j]!;
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return shared > 0 && 2 * shared >= a.length + b.length - shared;
}

function clauseStarts(words: Words): number[] {
  const starts: number[] = [];
  for (let at = 0; at < words.length; at++) {
    if (at > 0 && !isMark(words[at - 1])) continue;
    at = FILLERS.skip(words, at);
    if (!HARMLESS.startsAt(words, at)) starts.push(at);
  }
  return starts;
}

function isAcknowledgement(sentences: readonly Words[]): boolean {
  const words = sentences.flat().filter((word) => !isMark(word));
  return words.length > 0 && ACKNOWLEDGEMENTS.skip(words) === words.length;
}

/** Each signal counts once, however often its words occur. */
export function scorePrompt(text: string, around: Circumstances): { score: number; signals: string[] } {
  const sentences = ownSentences(text);
  if (isAcknowledgement(sentences)) return { score: 0, signals: [] };
  const starts = sentences.map(clauseStarts);
  const occurs = ({ anywhere, opening, looksBack }: LexicalSignal): boolean =>
    (around.answered || !looksBack) &&
    sentences.some((words, index) =>
      anywhere?.foundIn(words) || (opening && starts[index]!.some((start) => opening.startsAt(words, start)))
    );
  const lexical = LEXICAL_SIGNALS.filter(occurs);
  const found: (readonly [string, number])[] = [
    ...STRUCTURAL.filter(([name]) => around[name]),
    ...lexical.map(({ name, weight }) => [name, weight] as const),
  ];
  // Half of all prompts follow an edit, so it counts only beside words that may object to it.
  if (around.edited && lexical.some(({ weight }) => weight > 1)) found.push(["after-edit", 1]);
  return { score: found.reduce((sum, [, weight]) => sum + weight, 0), signals: found.map(([name]) => name) };
}
