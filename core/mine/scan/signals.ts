// What a turn shows of its kind: what its words do, its form, and what happened around it.
import { cleanProse } from "../../base/prose/clean.ts";
import { isQuestion, sentencesOf } from "../../base/prose/sentences.ts";
import { isMark, type Words, wordsOf } from "../../base/prose/words.ts";
import { IBERIAN, type Patterns, patternsFor } from "./languages.ts";
import {
  ACKNOWLEDGEMENTS,
  CHAT_SPELLINGS,
  CONDITIONS,
  type Cue,
  FILLERS,
  HARMLESS,
  LEXICAL_SIGNALS,
  type LexicalSignal,
  SUPPOSITIONS,
} from "./phrases.ts";

/** What happened around a prompt. */
export interface Circumstances {
  /** The agent has said or done something in this session. */
  answered: boolean;
  repeat?: boolean;
  denial?: boolean;
  interrupt?: boolean;
  edited?: boolean;
  /** The agent's last words were a question. */
  asked?: boolean;
  /** It was typed in place of the options that the agent offered, or beside one. */
  note?: boolean;
}

export type Signal =
  | Cue
  | "opening"
  | "repeat"
  | "note"
  | "denial"
  | "interrupt"
  | "after-edit"
  | "after-question"
  | "error-output"
  | "fault-after-edit"
  | "question"
  | "what-if"
  | "statement"
  | "long"
  | "few-words";

/** How strongly each signal is there, above 0 and at most 1. */
export type Signals = Map<Signal, number>;

const LOST_APOSTROPHE = /\b(do|does|did|is|was|are|were|have|has|should|would|could)nt\b/gi;
/** As compilers, shells and test runners print a failure, whatever language the user writes in. */
const ERROR_OUTPUT =
  /(?:[Ee]rror|ERROR|Exception|fatal|panic)(?::|\[| TS\d)|\bFAIL|\bERR(?:OR)?\b|Traceback|Uncaught|exit (?:code|status) [1-9]|command not found|[Uu]nknown (?:command|option|flag)|(?:parse|syntax) error|[Nn]o such file|[Pp]ermission denied/;
/** A turn says what it is about in its first sentence. The next ones and the last count for this much. */
const LATER = 0.6;
const LEADING = 4;
/** These are about work that has been done, and so mean nothing before the agent has done any. */
// deno-fmt-ignore
const LOOKS_BACK: ReadonlySet<Cue> = new Set([
  "reproach", "wrong", "objection", "contradiction", "proof", "overlooked", "negation", "broken", "persists", "doubt",
  "why", "challenge", "contrast", "removal", "observation",
]);
/** These count in full anywhere in a turn, however long. */
const ANYWHERE: ReadonlySet<Cue> = new Set(["rule", "reminder", "reproach"]);
/** These tell what a turn is for only when it starts with them: after a complaint comes an order, too. */
const LEADS: ReadonlySet<Cue> = new Set(["request", "routine", "assent", "inquiry"]);
/** These often come as an order or a question, and are no less for it: "fix the failing test", "always rebase". */
const WRAPPED: readonly Cue[] = ["broken", "challenge", "rule", "reminder"];
/** How many cues of a turn count in full. */
const FULL_CUES = 2;
const LONG = 400;
/** In bytes, which say about as much in every script. */
const FEW = 12;

/** The most words of a terse sentence. */
const TERSE = 10;
/** Stands for a word that says nothing against the agent. It is in no phrase. */
const BLANK = "_";

interface Sentence {
  text: string;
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
  return {
    text: sentence,
    words,
    stated: withoutConditions(words),
    isTerse: words.length <= TERSE && !isQuestion(sentence),
  };
}

function withoutAccents(text: string): string {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFKC").replaceAll("ß", "ss");
}

function hasSignal(words: Words, { anywhere, opening, first }: LexicalSignal, isFirst: boolean): boolean {
  const opens = (_: string, at: number): boolean =>
    (at === 0 || isMark(words[at - 1])) && opening!.startsAt(words, FILLERS.skip(words, at));
  if (anywhere?.foundIn(words) || (opening !== undefined && words.some(opens))) return true;
  if (!isFirst || first === undefined) return false;
  let start = FILLERS.skip(words);
  while (isMark(words[start])) start = FILLERS.skip(words, start + 1);
  return first.startsAt(words) || first.startsAt(words, start);
}

function isAcknowledgement(sentences: readonly Sentence[]): boolean {
  const words = sentences.flatMap(({ words }) => words).filter((word) => !isMark(word));
  return words.length > 0 && ACKNOWLEDGEMENTS.skip(words) === words.length;
}

function cuesOf({ text, words, stated, isTerse }: Sentence, patterns: Patterns, isFirst: boolean): Cue[] {
  const [lower, foreign] = [text.toLowerCase(), Object.entries(patterns) as [Cue, RegExp][]];
  // In Spanish and Portuguese, `no` is not the English word.
  const phrased = (patterns === IBERIAN ? [] : LEXICAL_SIGNALS).filter((signal) =>
    (isTerse || !signal.terse) &&
    hasSignal(LOOKS_BACK.has(signal.name) && !signal.first ? stated : words, signal, isFirst)
  );
  return [...phrased.map(({ name }) => name), ...foreign.filter(([, cue]) => cue.test(lower)).map(([name]) => name)];
}

/** Talk about a design gathers many a "not", "but" and "still", so each cue says less the more there are. */
function discountMany(signals: Signals): void {
  const cues = [...signals].filter(([name]) => !LEADS.has(name as Cue) && name !== "addition");
  if (cues.length <= FULL_CUES) return;
  for (const [name, value] of cues) signals.set(name, value * Math.sqrt(FULL_CUES / cues.length));
}

/** Reads the user's own words: code and quotations are someone else's. A bare go-ahead has no signals. */
export function signalsOf(text: string, around: Circumstances): { signals: Signals; isRead: boolean } {
  const prose = cleanProse(text.replace(LOST_APOSTROPHE, "$1n't")).replace(/https?:\/\/\S+/g, "[code]");
  const plain = withoutAccents(prose);
  const patterns = patternsFor(prose.normalize("NFC").toLowerCase(), plain.toLowerCase());
  const sentences = sentencesOf(plain.replace(/。|[!?](?=[\u3040-\u9fff])/g, "$&\n")).map(readSentence);
  const signals: Signals = new Map();
  if (patterns === null) return { signals, isRead: false };
  if (!/[\u0400-\u04ff\u3040-\ud7a3]/.test(plain) && isAcknowledgement(sentences)) return { signals, isRead: true };
  sentences.forEach((sentence, at) => {
    for (const cue of cuesOf(sentence, patterns, at === 0)) {
      if (at > 0 && LEADS.has(cue)) continue;
      if (signals.has(cue) || (!around.answered && LOOKS_BACK.has(cue))) continue;
      if (at === 0 || ANYWHERE.has(cue)) signals.set(cue, 1);
      else if (at < LEADING || at === sentences.length - 1) signals.set(cue, LATER);
    }
  });
  const output = around.answered && ERROR_OUTPUT.test(text);
  const question = plain.slice(0, LONG).includes("?");
  if (output || WRAPPED.some((cue) => signals.has(cue))) { for (const cue of LEADS) signals.delete(cue); }
  discountMany(signals);
  // In "yes, add it, but not there" the point comes after the go-ahead.
  if (signals.has("assent") && (signals.has("ban") || signals.has("preference"))) {
    signals.delete("assent");
    signals.delete("request");
  }
  // In a new request, a negation only sets a limit.
  if (signals.has("request")) signals.delete("contradiction");
  // A chore is asked for again because it is due again.
  const isChore = signals.has("routine");
  if (isChore) signals.delete("persists");
  const isOrder = signals.has("request") || isChore;
  const present: [Signal, boolean | undefined][] = [
    ["opening", !around.answered],
    ["repeat", around.repeat && !isChore],
    ["note", around.note],
    ["denial", around.denial],
    ["interrupt", around.interrupt && !around.denial],
    ["after-edit", around.edited],
    ["after-question", around.asked],
    ["error-output", output],
    ["fault-after-edit", around.edited && (output || signals.has("broken") || signals.has("observation"))],
    ["question", question],
    ["what-if", question && sentences.slice(0, LEADING).some(({ words }) => SUPPOSITIONS.foundIn(words))],
    ["statement", around.answered && !question && !isOrder && !signals.has("assent")],
    ["long", prose.length > LONG && !output],
    ["few-words", signals.size === 0 && new TextEncoder().encode(text).length < FEW],
  ];
  for (const [name, isThere] of present) if (isThere) signals.set(name, 1);
  return { signals, isRead: true };
}
