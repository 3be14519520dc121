// Who acts in a sentence: the agent or its team, or some software.
import { afterLast, clauseBefore, wordsBefore } from "../../core/base/prose/grammar.ts";
import { hasOneOf, isOneOf, Phrases, type Span } from "../../core/base/prose/phrases.ts";
import { isMark, type Words, type WordSet, wordSet } from "../../core/base/prose/words.ts";
import * as say from "./vocabulary.ts";

const SPEAKER = wordSet("i we je j' nous");
/** After `I`, these start a report or an opinion. */
const NOT_AN_UNDERTAKING = wordSet(`have had was were did made set put wrote found ran got built kept left think see
  expect believe hope guess know could would might may can ai avais avons pense crois vois`);
const DETERMINERS = wordSet("the a an this that these those your our le la les l' un une ce cette ton ta votre");
/** The reader, or what is only possible. */
const NOT_BINDING = wordSet("you tu vous may might could can pourrait pourra peut");

/** What things will be like, the choices that there are, and what a change is expected to do. */
const OUTLOOK = new Phrases(`
  will|should be|get much|far|a? bit|lot? easier|simpler|faster|quicker|safer|cheaper|cleaner|smoother|fine
  there is|are *? *? option|options|ways|choices|paths|approaches
  should|will|would handle|prevent|catch|cover|fix|stop|work|help, should|will|would take care`);

function isIn(set: WordSet, word = ""): boolean {
  return set.has(word) || set.has(word.replace(/s$/, ""));
}

/** `on` is French for `we` only before a verb, which here is told by the marker next to it or by its ending. */
function isSpeaker(words: Words, at: number): boolean {
  if (words[at] !== "on") return SPEAKER.has(words[at]);
  return hasOneOf(words, "désormais|dorénavant|avenir|maintenant|toujours|jamais|chaque");
}

export function speaksOfOwnFuture(words: Words): boolean {
  const frenchFuture = (word: string): boolean => /.(?:rai|rons)$/.test(word) && word !== "vrai";
  return say.WILL.foundIn(words) || (SPEAKER.foundIn(words) && words.some(frenchFuture));
}

/** The speaker says what they do or will do. */
export function undertakes(words: Words): boolean {
  return words.some((_, at) => {
    const verb = words[at + 1] ?? "";
    if (!isSpeaker(words, at)) return false;
    return (!NOT_AN_UNDERTAKING.has(verb) && !/[^e]ed$/.test(verb)) || (verb === "have" && words[at + 2] === "to");
  });
}

/** What a marker such as `from now on` is said of: what follows it when it opens a clause, else its own clause. */
export function scopeOf(words: Words, { start, end }: Span): Words {
  const before = clauseBefore(words, start);
  const joined = afterLast(before, (word) => isOneOf(word, "so|and|but"));
  const after = words.slice(end, end + 40).filter((word) => !isMark(word));
  if (joined.length === 0) return after.length > 0 ? after : wordsBefore(words, start, 30);
  const hasOwnSubject = DETERMINERS.has(joined[0]) || isIn(say.SOFTWARE, joined[0]);
  return [...hasOwnSubject ? joined : before, ...after];
}

/** Whose doing it is, by the noun among the opening words. In `deploy script` and `API change` the last one decides. */
export function subjectOf(scope: Words): "work" | "software" | null {
  const head = scope.filter((word) => !DETERMINERS.has(word) && word !== "new").slice(0, 4);
  const isNoun = (word = ""): boolean => isIn(say.WORK, word) || isIn(say.SOFTWARE, word) || word === "[code]";
  const at = head.slice(0, 3).findIndex(isNoun);
  if (at === -1) return null;
  const compound = !head[at]!.endsWith("s") && isNoun(head[at + 1]) && !head[at + 1]!.startsWith("request");
  return isIn(say.WORK, head[compound ? at + 1 : at]) ? "work" : "software";
}

export function describesSoftware(words: Words): boolean {
  return say.SOFTWARE_VERBS.foundIn(words) || say.PROCESSING.foundIn(words);
}

/** `Nous utilisons désormais Vite` reports the state of a project. */
function reportsState(scope: Words): boolean {
  return isOneOf(scope[0], "nous|on") && !speaksOfOwnFuture(scope) && !say.EVERY_TIME.foundIn(scope) &&
    !say.OBLIGATIONS.foundIn(scope) && !scope.includes("avant");
}

/** `L'export inclut l'en-tête`: a thing, and no duty or practice. French keeps its rules for `on` and `devoir`. */
function statesBehaviour(scope: Words): boolean {
  return isOneOf(scope[0], "le|la|l'") && !say.OBLIGATIONS.foundIn(scope) && !say.WORK_PRACTICES.foundIn(scope);
}

/** `afterChange`: a change was just reported, so an unknown subject is taken for the software that changed. */
export function isConduct(scope: Words, marker: "strong" | "weak", afterChange: boolean): boolean {
  if (marker === "weak" && reportsState(scope)) return false;
  if (undertakes(scope)) return !scope.some((word, at) => word === "will" && say.NOT_CONDUCT.startsAt(scope, at + 1));
  if (NOT_BINDING.foundIn(scope.slice(0, 3)) && scope[0] !== "no") return false;
  if (describesSoftware(scope) || OUTLOOK.foundIn(scope)) return false;
  const subject = say.FUTURE_WORK.startsAt(scope) && say.WORK_PRACTICES.foundIn(scope) ? "work" : subjectOf(scope);
  if (subject === null && statesBehaviour(scope)) return false;
  if (say.WORK_PRACTICES.foundIn(scope) && subject !== "software") return true;
  if (marker === "strong") {
    const binds = say.OBLIGATIONS.foundIn(scope) || scope[0] === "no";
    return say.ORDERS.has(scope[0]) || subject === "work" || (subject === null && (binds || !afterChange));
  }
  const binding = say.OBLIGATIONS.foundIn(scope) || say.QUANTIFIERS.has(scope[0]);
  return (binding && subject === "work") ||
    /^(?:always|never|toujours|jamais|plus|il faut|il faudra)\b/.test(scope.join(" "));
}
