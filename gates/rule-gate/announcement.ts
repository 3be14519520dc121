// Tells a rule for future conduct from the same words said of software, of the past or of someone else.
import type { Matcher } from "../../core/base/linear_pattern.ts";
import { clauseBefore } from "../../core/base/prose/grammar.ts";
import { isEnglishOrFrench } from "../../core/base/prose/language.ts";
import { isQuestion, type Sentence } from "../../core/base/prose/sentences.ts";
import { isOneOf, Phrases, type Span } from "../../core/base/prose/phrases.ts";
import { isMark, type Words } from "../../core/base/prose/words.ts";
import { describesSoftware, isConduct, scopeOf, speaksOfOwnFuture, subjectOf, undertakes } from "./conduct.ts";
import * as say from "./vocabulary.ts";

const APOLOGIES = new Phrases("sorry|apologies|apologise|apologize|promise, my mistake|fault|bad");
const THIS_WORK = new Phrases("in|on|of this pr|branch|series|stack, de cette pr|branche");
/** `In Rails, ...`: the rule of a product that need not be listed. */
const OPENS_WITH_A_NAME = /^(?:In|On|Under|With|Chez|Dans|Sur|Avec) [A-Z][\w.]*(?: [A-Z\d][\w.]*)?,/;

function hasMarkedRule(sentence: Words, previous: Words, next: Words): boolean {
  // `Going forward:` on a line of its own is said of the next one.
  const standsAlone = sentence.at(-1) === ":" && say.FROM_NOW_ON.endAt(sentence, 0) === sentence.length - 1;
  const words = standsAlone ? [...sentence, ...next] : sentence;
  const afterChange = ({ start }: Span): boolean => say.CHANGES.foundIn([...previous, ...words.slice(0, start)]);
  const marks = (phrases: Phrases, marker: "strong" | "weak"): boolean =>
    phrases.findAll(words).slice(0, 5).some((span) =>
      !hasOtherSense(words, span) && isConduct(scopeOf(words, span), marker, afterChange(span))
    );
  return marks(say.FROM_NOW_ON, "strong") || marks(say.LATER_ON, say.NOTES.foundIn(words) ? "strong" : "weak");
}

/** `I am moving forward with the plan`, `the next time the job runs`, `we reject dates in the future`. */
function hasOtherSense(words: Words, { start, end }: Span): boolean {
  if (words[end - 1] === "future") {
    const ofData = /s$|^(?:date|time|timestamp|is)$/.test(words[start - 1] ?? "");
    return (ofData || isOneOf(words[end], "reference|consideration|use|readers")) && !say.WILL.foundIn(words);
  }
  if (words[start] === "next") return words[start - 1] === "the";
  if (words[start] !== "moving" && words[start] !== "going") return false;
  return words[end] === "with" || isOneOf(words[start - 1], "am|is|are|was|keep|keeps|before|from|not");
}

function hasPledge(words: Words, previous: Words): boolean {
  if (words.includes("until")) return false;
  const pledge = say.PLEDGES.find(words);
  if (pledge) {
    // `It will not happen again` is a pledge after an apology, and otherwise a report of a fix.
    if (words[pledge.end - 2] === "happen") return APOLOGIES.foundIn([...previous, ...words]);
    // `We must always await it here` and `when it resumes, we should always` say what the code has to do.
    const isDuty = isOneOf(words[pledge.start + 1], "must|should");
    if (isDuty && (words.includes("here") || pledge.start > 0)) return false;
    const verb = words[pledge.start + 2] === "not" ? pledge.start + 3 : pledge.end;
    return !say.NOT_CONDUCT.startsAt(words, verb);
  }
  if (words[0] === "never" && words[1] === "again") return true;
  return say.EVERY_TIME.foundIn(words) && speaksOfOwnFuture(words) && !say.NOT_CONDUCT.foundIn(words);
}

/** `Every migration must have a rollback`, and not `every key must be a string`. */
function bindsAllWork(words: Words): boolean {
  const verb = say.OBLIGATIONS.find(words)?.start ?? (words[0] === "no" ? words.indexOf("may") : -1);
  if (verb < 1) return false;
  const subject = clauseBefore(words, verb);
  const always = isOneOf(words[verb + 1], "always|never|toujours|jamais");
  const at = subject.findIndex((word) => say.QUANTIFIERS.has(word));
  // `All tests should pass now` and `all the changes need to be rebased` are about the work in hand.
  const inHand = words[verb] === "should" || subject.at(-1) === "only" ||
    /^(?:the|these|those|three|two|\d+)$/.test(subject[at + 1] ?? "") || THIS_WORK.foundIn(subject);
  if (!always && (at === -1 || at > 1 || inHand)) return false;
  const kind = subjectOf(subject.slice(at + 1));
  const describes = words.includes("been") || describesSoftware(words);
  // `Each session must have [code] set` is a demand on data.
  if (words[verb + 2] === "[code]" && words[verb + 1] === "have") return false;
  return !describes && (kind === "work" || say.WORK_PRACTICES.foundIn(words) || say.FUTURE_WORK.foundIn(words));
}

/** `Rule: ...`, or a heading `New rule`, unless it is a rule of a linter, a firewall or the like. */
function isLabelled(words: Words, next: Words, nearby: Words): boolean {
  const label = say.LABELS.endAt(words, 0);
  if (label === -1) return false;
  const end = Math.max(label, say.FROM_NOW_ON.endAt(words, label), say.LATER_ON.endAt(words, label));
  if (!(end === words.length || isOneOf(words[end], ":|(|-"))) return false;
  const body = end + 1 < words.length ? words.slice(end + 1) : next;
  const isCount = /^\d+$/.test(body[0] ?? "");
  const isToolsRule = body[0] === "[code]" && !say.OBLIGATIONS.foundIn(body);
  // A bare `Rules:` heads those of a design or a game as often as the speaker's own.
  if (label === 1 && words[0] === "rules" && !undertakes(body) && !say.WORK_PRACTICES.foundIn(body)) return false;
  return body.filter((word) => !isMark(word)).length > 2 && !body.includes("[quote]") && !isCount && !isToolsRule &&
    (undertakes(body) || !(say.OTHER_RULES.foundIn(nearby) || say.SOURCES.foundIn(nearby)));
}

/** A third party as the one who acts or as the place, and not as in `every GitHub issue`. */
function namesVendor(sentence: string, vendors: readonly string[]): boolean {
  if (OPENS_WITH_A_NAME.test(sentence)) return true;
  const spaced = ` ${sentence.replace(/[^\wÀ-ÿ-]+/g, " ")} `;
  return vendors.some((name) => {
    const at = spaced.indexOf(` ${name.replace(/[^\wÀ-ÿ-]+/g, " ")} `);
    return at !== -1 && !/ (?:every|each|all|any|our|to|chaque)$/i.test(spaced.slice(Math.max(0, at - 8), at));
  });
}

/** The first sentence that announces a rule for the future. */
export function announcedRule(sentences: Sentence[], vendors: readonly string[], extra: Matcher): string | undefined {
  return sentences.find(({ text, words }, at) => {
    const [previous = [], next = []] = [sentences[at - 1]?.words, sentences[at + 1]?.words];
    const worded = hasMarkedRule(words, previous, next) || hasPledge(words, previous) || bindsAllWork(words) ||
      isLabelled(words, next, [...previous, ...words, ...next]);
    // A table row compares or lists.
    const announces = (worded && !text.startsWith("|") && isEnglishOrFrench(text)) || extra(text) !== null;
    if (!announces || isQuestion(text) || say.DENIALS.foundIn(words)) return false;
    const own = say.WILL.find(words);
    const offer = say.OFFERS.find(words);
    if (offer) {
      const isCondition = words[offer.start] === "if" && words[offer.start - 1] !== "even";
      if (!own || own.start >= offer.start || isCondition) return false;
    }
    if (speaksOfOwnFuture(words)) return true;
    const context = previous.at(-1) === ":" ? [...previous, ...words] : words;
    return !say.SOURCES.foundIn(context) && !namesVendor(text, vendors);
  })?.text;
}
