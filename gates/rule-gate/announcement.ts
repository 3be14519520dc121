// Tells a rule for future conduct from the same words said of software, of the past or of someone else.
import type { Matcher } from "../../core/patterns/linear.ts";
import { clauseBefore } from "../../core/prose/grammar.ts";
import { Phrases, type Span } from "../../core/prose/phrases.ts";
import { isQuestion, sentencesOf } from "../../core/prose/sentences.ts";
import { isMark, type Words, wordSet, wordsOf } from "../../core/prose/words.ts";
import * as say from "./vocabulary.ts";

const SPEAKER = wordSet("i we je j' nous");
const WILL = new Phrases("i|we will|shall, i|we am|are going to, let us, je|nous|on vais|allons|va");
/** After `I`, these start a report or an opinion. */
const NOT_AN_UNDERTAKING = wordSet(`have had was were did made set put wrote found ran got built kept left think see
  expect believe hope guess know could would might may can ai avais avons pense crois vois`);
/** What cannot be pledged: `I will never know`. */
const NOT_CONDUCT = new Phrases("know|understand|see|get|receive|need|have, be able|sure|certain|notified");
const DETERMINERS = wordSet("the a an this that these those your our le la les l' un une ce cette ton ta votre");
const READER = wordSet("you tu vous");
const POSSIBLY = wordSet("may might could can pourrait pourra peut");

function isIn(set: ReadonlySet<string>, word = ""): boolean {
  return set.has(word) || set.has(word.replace(/s$/, ""));
}

/** `on` is French for `we` only before a verb, which here is told by the marker next to it or by its ending. */
function isSpeaker(words: Words, at: number): boolean {
  if (words[at] !== "on") return SPEAKER.has(words[at]!);
  return words.some((word) => /^(?:désormais|dorénavant|avenir|maintenant|toujours|jamais|chaque)$/.test(word));
}

function speaksOfOwnFuture(words: Words): boolean {
  const frenchFuture = (word: string): boolean => /.(?:rai|rons)$/.test(word) && word !== "vrai";
  return WILL.foundIn(words) || (words.some((word) => SPEAKER.has(word)) && words.some(frenchFuture));
}

/** The speaker says what they do or will do. */
function undertakes(words: Words): boolean {
  return words.some((_, at) => {
    const verb = words[at + 1] ?? "";
    if (!isSpeaker(words, at)) return false;
    return (!NOT_AN_UNDERTAKING.has(verb) && !/[^e]ed$/.test(verb)) || (verb === "have" && words[at + 2] === "to");
  });
}

/** What a marker such as `from now on` is said of: what follows it when it opens a clause, else its own clause. */
function scopeOf(words: Words, { start, end }: Span): Words {
  const before = clauseBefore(words, start);
  const opening = Math.max(before.lastIndexOf("so"), before.lastIndexOf("and"), before.lastIndexOf("but")) + 1;
  const joined = before.slice(opening);
  const after = words.slice(end, end + 40).filter((word) => !isMark(word));
  if (joined.length === 0) return after.length > 0 ? after : words.slice(Math.max(0, start - 30), start);
  const hasOwnSubject = opening === 0 || DETERMINERS.has(joined[0]!) || isIn(say.SOFTWARE, joined[0]);
  return [...hasOwnSubject ? joined : before, ...after];
}

/** Whose doing it is, by the first noun that tells among the opening words. */
function subjectOf(scope: Words): "work" | "software" | null {
  const head = scope.filter((word) => !DETERMINERS.has(word)).slice(0, 3);
  const at = head.findIndex((word) => isIn(say.WORK, word) || isIn(say.SOFTWARE, word) || word === "[code]");
  if (at === -1) return null;
  // In `the deploy script` the second noun decides.
  const compound = head[at + 1] !== "request" && say.SOFTWARE.has(head[at + 1] ?? "");
  return isIn(say.WORK, head[at]) && !compound ? "work" : "software";
}

function isConduct(scope: Words, marker: "strong" | "weak"): boolean {
  if (undertakes(scope)) return !scope.some((word, at) => word === "will" && NOT_CONDUCT.startsAt(scope, at + 1));
  if (scope.slice(0, 3).some((word) => READER.has(word) || POSSIBLY.has(word)) && scope[0] !== "no") return false;
  if (scope.some((word) => say.SOFTWARE_VERBS.has(word))) return false;
  const subject = subjectOf(scope);
  if (say.WORK_PRACTICES.foundIn(scope) && subject !== "software") return true;
  if (marker === "strong") return say.ORDERS.has(scope[0] ?? "") || subject !== "software";
  const binding = say.OBLIGATIONS.foundIn(scope) || say.QUANTIFIERS.has(scope[0] ?? "");
  return (binding && subject === "work") ||
    /^(?:always|never|toujours|jamais|plus|il faut|il faudra)\b/.test(scope.join(" "));
}

function hasMarkedRule(words: Words): boolean {
  const marks = (phrases: Phrases, marker: "strong" | "weak"): boolean =>
    phrases.findAll(words).slice(0, 5).some((span) =>
      !hasOtherSense(words, span) && isConduct(scopeOf(words, span), marker)
    );
  return marks(say.FROM_NOW_ON, "strong") || marks(say.LATER_ON, "weak");
}

/** `I am moving forward with the plan`, `the next time the job runs`, `we reject dates in the future`. */
function hasOtherSense(words: Words, { start, end }: Span): boolean {
  if (words[end - 1] === "future") return /s$|^(?:date|time|timestamp|is)$/.test(words[start - 1] ?? "") && !WILL.foundIn(words);
  if (words[start] === "next") return words[start - 1] === "the";
  if (words[start] !== "moving" && words[start] !== "going") return false;
  return words[end] === "with" || /^(?:am|is|are|was|keep|keeps|before|from|not)$/.test(words[start - 1] ?? "");
}

function hasPledge(words: Words): boolean {
  const pledge = say.PLEDGES.find(words);
  if (pledge) {
    const verb = words[pledge.start + 2] === "not" ? pledge.start + 3 : pledge.end;
    return !NOT_CONDUCT.startsAt(words, verb);
  }
  if (words[0] === "never" && words[1] === "again") return true;
  return say.EVERY_TIME.foundIn(words) && speaksOfOwnFuture(words) && !NOT_CONDUCT.foundIn(words);
}

/** `Every migration must have a rollback`, and not `every key must be a string`. */
function bindsAllWork(words: Words): boolean {
  const obligation = say.OBLIGATIONS.find(words) ?? (words[0] === "no" ? { start: words.indexOf("may") } : null);
  if (!obligation || obligation.start < 1) return false;
  const subject = clauseBefore(words, obligation.start);
  const always = /^(?:always|never|toujours|jamais)$/.test(words[obligation.start + 1] ?? "");
  const at = subject.findIndex((word) => say.QUANTIFIERS.has(word));
  // `All tests should pass now` and `all the changes need to be rebased` are about the work in hand.
  const inHand = words[obligation.start] === "should" ||
    /^(?:the|these|those|three|two|\d+)$/.test(subject[at + 1] ?? "");
  if (!always && (at === -1 || at > 1 || inHand)) return false;
  const kind = subjectOf(subject.slice(at + 1));
  return kind === "work" || (kind === null && say.WORK_PRACTICES.foundIn(words));
}

/** `Rule: ...`, or a heading `New rule`, unless it is a rule of a linter, a firewall or the like. */
function isLabelled(words: Words, next: Words, nearby: Words): boolean {
  const end = say.LABELS.endAt(words, 0);
  if (end === -1 || !(end === words.length || /^[:(-]$/.test(words[end]!))) return false;
  const body = end + 1 < words.length ? words.slice(end + 1) : next;
  return body.length > 2 && (undertakes(body) || !(say.OTHER_RULES.foundIn(nearby) || say.SOURCES.foundIn(nearby)));
}

/** A third party as the one who acts or as the place, and not as in `every GitHub issue`. */
function namesVendor(sentence: string, vendors: readonly string[]): boolean {
  const spaced = ` ${sentence.replace(/[^\wÀ-ÿ-]+/g, " ")} `;
  return vendors.some((name) => {
    const at = spaced.indexOf(` ${name.replace(/[^\wÀ-ÿ-]+/g, " ")} `);
    return at !== -1 && !/ (?:every|each|all|any|our|to|chaque)$/i.test(spaced.slice(Math.max(0, at - 8), at));
  });
}

/** The first sentence of cleaned prose that announces a standing rule, or null. */
export function announcedRule(prose: string, vendors: readonly string[], extra: Matcher): string | null {
  const sentences = sentencesOf(prose);
  const all = sentences.map(wordsOf);
  return sentences.find((sentence, at) => {
    const [previous = [], words = [], next = []] = [all[at - 1], all[at], all[at + 1]];
    const announces = hasMarkedRule(words) || hasPledge(words) || bindsAllWork(words) ||
      isLabelled(words, next, [...previous, ...words, ...next]) || extra(sentence) !== null;
    if (!announces || isQuestion(sentence) || say.DENIALS.foundIn(words)) return false;
    const own = WILL.find(words);
    const offer = say.OFFERS.find(words);
    if (offer && !(own && own.start < offer.start && words[offer.start] !== "if")) return false;
    if (speaksOfOwnFuture(words)) return true;
    const context = previous.at(-1) === ":" ? [...previous, ...words] : words;
    return !say.SOURCES.foundIn(context) && !namesVendor(sentence, vendors);
  }) ?? null;
}
