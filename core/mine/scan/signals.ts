import { cleanProse } from "../../base/prose/clean.ts";
import { isQuestion, sentencesOf } from "../../base/prose/sentences.ts";
import { isMark, type Words, wordSet, wordsOf } from "../../base/prose/words.ts";
import {
  ACKNOWLEDGEMENTS,
  CHAT_SPELLINGS,
  CONDITIONS,
  FILLERS,
  HARMLESS,
  LEXICAL_SIGNALS,
  type LexicalSignal,
} from "./phrases.ts";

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

/** The most words of a terse sentence. */
const TERSE = 10;
/** Stands for a word that says nothing against the agent. It is in no phrase. */
const BLANK = "_";

interface Sentence {
  words: Words;
  /** Without its conditions: what it says is so. */
  stated: Words;
  isTerse: boolean;
}

function spelledOut(word: string): string[] {
  return CHAT_SPELLINGS.get(word)?.split(" ") ?? [word.replace(/^noo+$/, "no")];
}

function withoutConditions(words: Words): Words {
  let inside = false;
  return words.filter((word, at) => {
    inside = !isMark(word) && (inside || (at > 0 && !isMark(words[at - 1]) && CONDITIONS.startsAt(words, at)));
    return !inside;
  });
}

function readSentence(sentence: string): Sentence {
  const words = wordsOf(sentence).flatMap(spelledOut);
  for (const { start, end } of HARMLESS.findAll(words)) words.fill(BLANK, start, end);
  return { words, stated: withoutConditions(words), isTerse: words.length <= TERSE && !isQuestion(sentence) };
}

/** The sentences that are the user's own: code and quotations are someone else's. */
function ownSentences(text: string): Sentence[] {
  const plain = text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replaceAll("ß", "ss");
  return sentencesOf(cleanProse(plain.replace(LOST_APOSTROPHE, "$1n't"))).map(readSentence);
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

function holds(words: Words, { anywhere, opening }: LexicalSignal): boolean {
  const opens = (_: string, at: number): boolean =>
    (at === 0 || isMark(words[at - 1])) && opening!.startsAt(words, FILLERS.skip(words, at));
  return anywhere?.foundIn(words) || (opening !== undefined && words.some(opens));
}

function isAcknowledgement(sentences: readonly Sentence[]): boolean {
  const words = sentences.flatMap(({ words }) => words).filter((word) => !isMark(word));
  return words.length > 0 && ACKNOWLEDGEMENTS.skip(words) === words.length;
}

/** Each signal counts once, however often its words occur. */
export function scorePrompt(text: string, around: Circumstances): { score: number; signals: string[] } {
  const sentences = ownSentences(text);
  if (isAcknowledgement(sentences)) return { score: 0, signals: [] };
  const occurs = (signal: LexicalSignal): boolean =>
    (around.answered || !signal.looksBack) &&
    sentences.some(({ words, stated, isTerse }) =>
      (isTerse || !signal.terse) && holds(signal.looksBack ? stated : words, signal)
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
