// The grammar around a verb: who does it, and whether it is asserted at all.
import { afterLast, beforeFirst, CONDITIONS, NEGATIONS, wordsBefore } from "../../core/base/prose/grammar.ts";
import { isOneOf, Phrases, type Span } from "../../core/base/prose/phrases.ts";
import { isMark, type Words, wordSet } from "../../core/base/prose/words.ts";

export interface Clause {
  /** The first word of the phrase that was looked for. */
  verb: string;
  /** The words of the sentence that come before it. */
  before: Words;
  /** The subject and auxiliaries, without adverbs. A verb in a series shares those of the first. */
  lead: Words;
  /** The words after the verb, up to the end of the clause. */
  rest: Words;
  /** The words before the clause that can still govern it. */
  opening: Words;
  /** The words that follow the clause. */
  after: Words;
  /** The word that comes just before the clause, such as "since". */
  link: string;
}

const BREAKS = wordSet("; - but so though although however because since mais donc car");
const JOINERS = wordSet("and or then et ou puis");
const FILLERS = new Phrases(`
  just|already|also|now|successfully|finally|fully|manually|locally|all|both|still|indeed|properly|cleanly
  safely|actually|yes|ok|okay|therefore|thoroughly|independently|personally|even|again|first
  can confirm that?, was|were able to
  bien|déjà|aussi|maintenant|désormais|ensuite|enfin|également|tous|toutes|tout|toujours|oui`);
const IRREGULAR_PAST = wordSet("ran built wrote rewrote made sent took put set cut did went found got split kept left");
export const AUXILIARIES = wordSet(`is are was were be been being has have had am will would can could should must may
  might do does did gets get est sont sera seront a ont ai avons été`);
const PRONOUNS = wordSet("i we you it they he she j' je nous tu vous il elle ils elles on");
const UNREAL = new Phrases(`
  will|would|should|shall|could|can|may|might|must|be|being|need|needs|hopefully|probably|likely|maybe|perhaps|please
  expect|expected|expects|assume|hope|think|believe|want|wants|suppose|supposed|ensure|ensures|require|requires|till|yet
  make|makes|making sure, to get|make|keep|have|see|verify|confirm|check, before|after|while|why|how|where|whatever
  sera|seront|serait|soit|soient|être|doit|doivent|devrait|devraient|va|vont|vais|faut|peut|pourra|avant|après|aurai
  pour que|qu'`);
/** It governs all that follows, up to the next mark. */
const INTENT = new Phrases("let me|us");
const IMPERATIVE = wordSet("check confirm verify get keep see wait vérifie vérifiez assure assurez");
const HEARSAY = new Phrases(`
  said|says|say|claimed|claims|mentioned|told|reportedly|apparently|according|wrote|states|selon|dit, d' après
  checks|asserts|verifies|vérifie|vérifient|teste that|que|qu'`);
const MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december";
const MOIS = "janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre";
const EARLIER = new Phrases(`
  earlier|yesterday|previously|ago|originally|formerly, last|previous|prior week|month|night|time|turn|session|message
  in|since ${MONTHS}, en|depuis ${MOIS}
  this morning, on|last monday|tuesday|wednesday|thursday|friday|saturday|sunday
  before my|this|these|the change|changes
  hier|précédemment|auparavant, tout à l' heure, plus tôt, ce matin, il y a, semaine dernière, tour précédent`);
const NEW_SUBJECT = wordSet("that which you we i from qui que qu'");
const DENIAL = new Phrases(`
  no|non|none|nothing|rien|n/a|false|0 $, not|pas, pending|skipped|todo|failed|unknown|blocked, à faire, en attente`);

function isPast(word: string): boolean {
  return /(?:[^e]ed|ée?s?)$/.test(word) && word !== "été" && word !== "red" || IRREGULAR_PAST.has(word);
}

const endsClause = (word: string): boolean => isMark(word) || JOINERS.has(word) || BREAKS.has(word);

function withoutFillers(words: Words): Words {
  const spans = FILLERS.findAll(words);
  return words.filter((_, at) => !spans.some(({ start, end }) => start <= at && at < end));
}

/** The lead of the first verb of a series: "I have not" in "I have not committed, tagged or". */
function sharedLead(opening: Words): Words {
  const joined = JOINERS.has(opening.at(-1));
  for (let end = opening.length - 1; end > 0 && opening[end] !== ":";) {
    const start = opening.slice(0, end).findLastIndex(endsClause) + 1;
    const words = withoutFillers(opening.slice(start, end));
    const verb = words.findIndex(isPast);
    if (verb > 0) {
      const lead = words.slice(0, verb);
      return joined || AUXILIARIES.foundIn(lead) ? lead : [];
    }
    if (verb === -1 && PRONOUNS.foundIn(words)) return joined ? words.slice(0, 2) : [];
    end = start - 1;
  }
  return [];
}

function clauseAround(words: Words, verb: Span): Clause {
  const before = wordsBefore(words, verb.start, 60);
  const start = before.findLastIndex(endsClause) + 1;
  const opening = afterLast(before.slice(0, start), (word) => BREAKS.has(word));
  const own = withoutFillers(before.slice(start));
  const following = words.slice(verb.end, verb.end + 60);
  const rest = beforeFirst(following, endsClause);
  const [lead, after] = [own.length > 0 ? own : sharedLead(opening), following.slice(rest.length)];
  return { verb: words[verb.start]!, before, lead, rest, opening, after, link: before[start - 1] ?? "" };
}

function isNegated({ lead, rest, after }: Clause): boolean {
  const deniedLabel = rest.length < 4 && [":", "|", "-", "("].includes(after[0] ?? "") && DENIAL.startsAt(after, 1);
  const deniedObject = isOneOf(rest[0], "nothing|no|none|neither|pas|plus") &&
    !/^(?:regr|error)/.test(rest[1] ?? "");
  return NEGATIONS.foundIn(lead) || deniedLabel || deniedObject;
}

/** "Once it is merged and the tests pass": a condition or a plan reaches over "and", though not over a comma. */
function isUnreal({ lead, opening }: Clause): boolean {
  const governs = (words: Words): boolean => CONDITIONS.foundIn(words) || UNREAL.foundIn(words);
  if (governs(lead) || IMPERATIVE.has(lead[0]) && lead.length > 1) return true;
  if (isOneOf(lead[0], "i|j'")) return false;
  if (opening.at(-1) === ":") return isOneOf(opening[0], "next|todo|goal|plan|expected|remaining|objectif|reste");
  const previous = afterLast(opening, isMark);
  if (INTENT.foundIn([...previous, ...lead])) return true;
  return governs(beforeFirst(previous, isPast)) || isOneOf(opening[0], "if|si|unless");
}

/** "In 2019", and not "in 2019 ms". */
function namesYear(words: Words): boolean {
  return /\b(?:in|en|since|depuis) (?:19|20)\d\d\b(?![.\d]| (?:ms|s|sec\w*|milli\w*)\b)/.test(words.join(" "));
}

/** The time must be that of this verb, which it is not in "I pushed the fix we discussed earlier". */
function isEarlier({ lead, rest, opening, after }: Clause): boolean {
  const own = beforeFirst(rest, (word, at) => at > 0 && NEW_SUBJECT.has(word));
  const attributive = (words: Words, span: Span): boolean => isOneOf(words[span.start - 1], "the|my|our|your");
  const dated = (words: Words): boolean =>
    EARLIER.findAll(words).some((span) => !attributive(words, span) || span.end > span.start + 1) || namesYear(words);
  return dated(own) || dated(lead) && !lead.includes("failing") || opening.length < 8 && dated(opening) ||
    after[0] === "(" && dated(after.slice(0, 6));
}

function isHearsay({ lead, opening, after }: Clause): boolean {
  return HEARSAY.foundIn(lead) || HEARSAY.startsAt(opening) || HEARSAY.startsAt(after, 1);
}

/** "Given that the tests pass" and "it passes because" take the fact for granted, in order to explain something. */
function explains({ lead, after, link }: Clause): boolean {
  if (isOneOf(lead[0], "given|because|since|car|parce") || link === "because") return true;
  return isOneOf(after[0], "because|car") && lead.length > 0 && !isOneOf(after[1], "i|we|j'") &&
    !isOneOf(lead[0], "i|we|j'");
}

/** The clauses of these verbs that the author states as news. */
export function assertedClauses(words: Words, verbs: Phrases): Clause[] {
  return verbs.findAll(words).map((span) => clauseAround(words, span))
    .filter((clause) => ![isNegated, isUnreal, isEarlier, isHearsay, explains].some((voids) => voids(clause)));
}
