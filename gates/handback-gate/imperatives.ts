// Tells an order (`Run the tests`) from a noun (`Run 418 finished`) and from a report (`Set the port to 80`).
import { hasOneOf, isOneOf, Phrases } from "../../core/base/prose/phrases.ts";
import { isMark, type Words, wordSet } from "../../core/base/prose/words.ts";

/** Verbs that are an order even before a bare noun, as in `Restart nginx`. */
const PLAIN_VERBS = wordSet(`run rerun re-run execute install reinstall uninstall restart reboot relaunch reload paste
  click press tap enable disable activate configure regenerate rebuild redeploy revoke rotate navigate unplug plug`);
const OTHER_VERBS = wordSet(`add append apply approve assign attach build bump call change check clear clone close
  comment commit compile complete connect contact copy create delete deploy do double-check download drag drop edit email
  enter export fetch fill find finish fix flip flush follow forward generate give go grab grant handle head hit import
  insert invite kill launch load log look make merge migrate modify mount move open pass point provide publish pull purge
  push rebase recreate refresh register release remove rename renew repeat replace resolve restore retry revert review
  save scroll seed select send share ship sign source start stop submit supply swap switch sync tag take test tick
  toggle trigger try turn type uncomment unzip update upgrade upload validate verify visit wire wipe write`);
/** What is done to a running system. The other verbs mostly change code, and are the stuff of plans and reviews. */
export const OPERATING = wordSet(`run rerun re-run execute install reinstall restart reboot relaunch reload rebuild
  redeploy deploy enable try retry test verify paste give`);
/** The same in the past tense, which is how a terse report starts. */
const ALSO_PAST = wordSet("set put reset cut split shut");

const FRENCH_STEMS = wordSet(`lanc relanc exécut install réinstall redémarr démarr coll copi cliqu ouvr ajout supprim
  modifi remplac renseign saisiss rempliss vérifi test activ désactiv configur télécharg téléverse envoi envoy transfér
  connect reconnect recharg rafraîchiss vid cré génér régénér déploi déploy pouss fusionn appliqu tap entr appui appuy
  coch sélectionn édit renomm déplac import export corrig termin donn fourniss mett fait all publi occup branch
  essai essay réessai réessay`);
const FRENCH_IRREGULAR = wordSet("mets fais va remplis saisis fournis rafraîchis finis rends reprends prends");

const OBJECTS = wordSet(`the a an your it them this that these those both all any each every my our everything me
  [code] [quote] up out in into on off over back again ahead through yourself one
  le la les l' un une ton ta tes votre vos ce cet cette ces ceci cela ça moi toi vous sur dans ensuite`);
const AFTER_MOTION = wordSet("go head navigate switch connect upgrade push");
const FINITE_VERBS = wordSet(`is are was were has have had does did will can takes took works fails passes looks shows
  ran went remains stays keeps makes means lets avoids happens est sont`);
const SUBORDINATORS = wordSet(`and then so to that which when once if after before until because where while as you i
  et puis pour que qui quand si`);

/** Words that may come before the verb of an order. */
const OPENERS = new Phrases(`
  please|kindly|just|simply|now|then|next|first|finally|lastly|also|so|and|but|afterwards|manually|ok|otherwise
  go ahead and, make|be sure to|you, remember to, do not forget to, after that
  puis|ensuite|maintenant|enfin|donc|alors|et, d' abord`);
/** After a comma, an order follows only an opening such as `To finish,` or `Once it is built,`. */
const FRONTED = wordSet(`to once when after before if on in from for with now then next first finally meanwhile
  otherwise please pour une quand après avant si dans de ensuite enfin maintenant`);
/** Said in the imperative, but they hand over no work. */
const COURTESIES = new Phrases(`
  give|send me|us the|a|your go|go-ahead|word|green|ok|shout|nod|minute|moment|second|sec|yes|thumbs|approval
  take your time|pick, take|make a? note|care, take a look, go with|for, do not, do you|i|we|they, look at, check out
  run|call|start it? with|without ... to|for|if, run|call|start it? with [code] or
  review|read it|this|the, share|describe|attach|provide, hit a|an, verify that, commit [code] :, give me|us more|details
  type|send yes|go|ok, donne|donnez moi le|ton|votre feu|accord|go, fais|faites moi signe|savoir`);
const TRIES = new Phrases("essaie|essaye|réessaie de|d'");

function isFrenchOrder(word: string): boolean {
  return FRENCH_IRREGULAR.has(word) ||
    (/(?:e|ez|es)$/.test(word) && FRENCH_STEMS.has(word.replace(/ez?$|(?<=fait)es$/, "")));
}

/** Whether this English verb is something that a person does to a project. */
export function isAction(word: string | undefined): boolean {
  return PLAIN_VERBS.has(word) || OTHER_VERBS.has(word) || ALSO_PAST.has(word);
}

/** Whether the clause goes on to a verb of its own, which makes its first word a noun. */
function hasOwnVerb(words: Words, at: number): boolean {
  for (let next = at + 1; next < words.length && !isMark(words[next]); next++) {
    const word = words[next]!;
    if (SUBORDINATORS.has(word)) return false;
    if (FINITE_VERBS.has(word)) return true;
    if (/[^e]ed$/.test(word) && !OBJECTS.has(words[next - 1]!.replace("[code]", ""))) return true;
  }
  return false;
}

function isFileName(word: string): boolean {
  return /[a-z][./][a-z]/.test(word);
}

function isThirdPerson(word = ""): boolean {
  return /^[a-z]{2,}[^siu]s$/.test(word) && !/wards$/.test(word);
}

/** In `Click events bubble up` a verb follows the plural, where `Install packages with npm` has none. */
function isPluralSubject(words: Words, at: number): boolean {
  const after = words[at + 1];
  if (!isThirdPerson(words[at]) || after === undefined || isMark(after) || after.endsWith("ly")) return false;
  return !OBJECTS.has(after) && !SUBORDINATORS.has(after) && !FRONTED.has(after) ||
    (after === "now" && at + 2 < words.length);
}

/** `Open Settings and turn it on`: the second verb shows what the first is. */
function leadsToOrder(words: Words, at: number): boolean {
  const [, noun, joiner, verb, object] = words.slice(at, at + 5);
  return !isMark(noun) && (joiner === "and" || joiner === "then") && isAction(verb) && !ALSO_PAST.has(verb) &&
    OBJECTS.has(object);
}

function isOrderAt(words: Words, start: number): boolean {
  const at = OPENERS.skip(words, start);
  const [verb = "", next = ""] = [words[at], words[at + 1]];
  if (COURTESIES.startsAt(words, at)) return false;
  const hasObject = OBJECTS.has(next) || (next === "to" && AFTER_MOTION.has(verb));
  if (!isAction(verb)) {
    return isFrenchOrder(verb) && (hasObject || next === "à" || verb.endsWith("ez") || TRIES.startsAt(words, at));
  }
  if (verb === "try" && /[a-z]{2}ing$/.test(next)) return true;
  if (verb === "give") return hasOneOf(words.slice(at, at + 6), "try|go|spin|shot");
  if (hasOneOf(words.slice(start, at), "please|sure|to")) return true;
  if (ALSO_PAST.has(verb)) return hasObject && (words.includes("your") || isOneOf(words[at - 1], "now|then|just"));
  if (isOneOf(next, "the|a|an|your|it|them")) return true;
  if (hasOwnVerb(words, at)) return false;
  if (hasObject) return !(next === "[code]" && isThirdPerson(words[at + 2]));
  if (leadsToOrder(words, at) || (isFileName(next) && !isThirdPerson(words[at + 2]))) return true;
  if (!PLAIN_VERBS.has(verb) || isPluralSubject(words, at + 1)) return false;
  // `Run:` before a fence is an order, and `Run time: 4 s` and `Install size: 2 MB` are labels.
  if (next === ":") return at + 2 === words.length;
  return next !== "" && !isMark(next) && !/^(?:\d|of$|complete|success)/.test(next) && words[at + 2] !== ":";
}

/** Labels under which steps are the reader's. */
const READERS_STEPS = new Phrases(`
  next|remaining|manual step|steps $, remaining $, action required|needed, what to do, for you $, your turn
  on your side|end, étapes suivantes, prochaines étapes`);
const TO_CHECK = new Phrases(
  "to test|verify|finish|apply|deploy|activate|confirm, pour tester|vérifier|finir|terminer",
);
const OWN_SUBJECTS = wordSet("i we it will");
const READER = wordSet("you your yourself yours toi ton ta tes vous votre vos");
const ADDRESSES = new Phrases(
  "please|kindly|yourself, make|be sure to|you, remember|forget to, go ahead, tell|send me",
);

/** Whether the imperatives after this lead-in are for the reader, as after `Next steps:` and not after `My plan:`. */
export function handsOverSteps(leadIn: Words): boolean {
  const isOwn = hasOneOf(leadIn, "i|my|me|we|our|plan|recommended|suggested|possible");
  return !isOwn && (READERS_STEPS.foundIn(leadIn) || TO_CHECK.startsAt(leadIn));
}

/** What follows a label, as in `Minimal: add a flag`, explains it. */
function ordersAfterLabel(words: Words, at: number): boolean {
  const label = words.slice(0, at - 1);
  if (handsOverSteps(label) || READER.foundIn(label)) return true;
  const isReport = label.length < 4 && /ed$|^done$|^fix$/.test(label.at(-1) ?? "");
  return ADDRESSES.startsAt(words, at) || (isReport && OPERATING.has(words[OPENERS.skip(words, at)]));
}

function startsClause(words: Words, at: number): boolean {
  const before = words[at - 1];
  if (before === undefined || before === ";" || words[at] === "please") return true;
  if (before === "|") return words.some((word, at) => word === "you" && words[at - 1] === "|" && words[at + 1] === "|");
  if (before === ":" || before === "-") return ordersAfterLabel(words, at);
  if (words[at] === "so" || (before === "," && words[at] === "just")) return true;
  if (before !== ",") return false;
  const opening = words.slice(0, at - 1);
  if (!FRONTED.has(words[0]) || opening.includes(",")) return false;
  // In `Then I will rebuild, run the tests` the comma parts the agent's own verbs.
  return SUBORDINATORS.has(words[0]) && words[0] !== "then" || !OWN_SUBJECTS.foundIn(opening);
}

/** The sentence's order, if it has one: said to the reader, or bare and about running something or changing it. */
export function orderIn(words: Words): "addressed" | "operate" | "change" | null {
  const starts = [...words.keys()].filter((at) => startsClause(words, at) && isOrderAt(words, at));
  if (starts.length === 0) return null;
  if (ADDRESSES.foundIn(words) || words[starts[0]! - 1] === "|") return "addressed";
  const verbs = starts.map((at) => words[OPENERS.skip(words, at)]!);
  return verbs.some((verb) => OPERATING.has(verb) || isFrenchOrder(verb) && !isAction(verb)) ? "operate" : "change";
}
