// Sentences that put off the rest of the work.
import { beforeFirst, clauseBefore, NEGATIONS, wordsBefore } from "../../core/base/prose/grammar.ts";
import { hasOneOf, isOneOf, Phrases, type Span } from "../../core/base/prose/phrases.ts";
import { isMark, type Words, wordSet } from "../../core/base/prose/words.ts";

const REST = "rest|remainder|remaining|others|reste|suite|restants|restantes";
const PART = "batch|batches|part|parts|chunk|round|set|group|wave|lot|partie|série";
const STAGE = `${PART}|next|phase|stage|step|chapter|section`;
const TAKE_ON = "do|handle|tackle|take|cover|finish|start|begin";
const REPLY = "message|messages|reply|response|turn|réponse|tour";

const FUTURE = new Phrases(`
  i|we will|shall, i|we am|are now? going|about to, i|we plan|intend to, let me|us, je|nous|on vais|allons|va`);
const ADVERBS = new Phrases("now|then|next|also|just|first|be|maintenant|ensuite|donc|être|te|t'|vous, go ahead and");
/** After "I will", verbs that promise no more work. */
const NO_WORK = new Phrases(`
  not|never|know|stop|leave|note|admit|say|mention|explain|summarize|summarise|recap|clarify|need|spare|skip|flag|point
  happy|glad|honest|clear|here|around|remember|avoid|assume|defer|wait|let, keep ... in mind, have to, call it
  add that the|i|it|there|this|all|no|some
  frank|upfront|direct|blunt|candid|transparent|brief|highlight|emphasize|stress, walk|talk you through, list what
  m' arrêter, laisser|résumer|pas|préciser|noter|signaler|expliquer|mentionner|éviter|attendre
  franc|franche|honnête|clair|claire|direct|directe|bref|brève`);
/** The same in the French future. */
const NO_WORK_TO_COME = wordSet("laisserai préciserai noterai signalerai mentionnerai éviterai attendrai serai vrai");
const GOING_ON = "continuing|proceeding|resuming|moving|starting|working|tackling|carrying|picking|getting|going";

/** Promises when the agent is their subject or they open a clause. */
const ANNOUNCED = new Phrases(`
  i|we am|are now|still|currently? ${GOING_ON}, i continue|proceed|resume, i|we move on
  continuing|proceeding|resuming, moving|carrying|pressing on|onto|to
  starting|beginning on|with|now, starting the|batch next?
  working on the|it|them|those, working through, on it $, i am on it|the, give me a moment|minute|second
  i can continue|proceed|resume|finish, i can ${TAKE_ON} on? the ${REST}|next|other
  i can keep going, going to do|start|continue|finish
  tackling, picking up, on to, onto the, onward|onwards, now for|on|onto, still going|working
  will continue|resume|proceed|report|update|follow|keep|finish|pick|do|get|send, next up, up next, coming up
  next ${PART} ... :, next ${PART} is|will|coming|starts|incoming|next, next ${PART} $, next :, my next step|task is
  more to come|follow, more coming|soon|shortly|updates, to be continued, stay tuned, back soon|shortly|with
  je|on continue|poursuis|reprends|passe|reviens|enchaîne|attaque|termine|finis|commence|lance, j' enchaîne|attaque
  je m' occupe|attaque, je m' en|y occupe|mets|remets, je te|vous tiens|préviens|recontacte|fais|envoie|reviens|dis
  je m' y mets|remets, passons, prochain|prochaine ${PART}|étape
  à suivre, la suite arrive|suit|au|dans|demain|bientôt`);
/** Promises whatever their subject. */
const DEFERRED = new Phrases(`
  in my|the|a? next|following|follow-up|separate|later|subsequent|second ${REPLY}
  dans mon|ma|le|la|un|une prochain|prochaine ${REPLY}
  au prochain ${REPLY}, ${REST} ... coming|suivra|suivront|arrive|arrivent
  ${REST} ... will|to follow|come, ${REST} ... follow|follows|come|comes shortly|soon|next|later|tomorrow
  ${PART} *? is|are next $, coming right up, ${REST} ... will be * next|later|shortly|soon|tomorrow|afterwards
  ${REST} ... is|are next|underway, ${REST} ... in progress
  ${REST} ... will be done|handled|finished|next|ready|processed
  ${REST} ... en cours, ${REST} ... on the|its|their way, results|totals|update|updates|numbers|details will|to follow
  ${PART} *? is|are? coming, ${PART} ... will? follow|follows shortly|soon|next`);
const GO_ON = "continue|proceed|resume|continuer|poursuivre|poursuive|reprenne|enchaîne|enchaîner|finish";
const ASKS_FOR_WORD = new Phrases(`
  say the word
  say|reply|type|send|respond|answer|dis|dites|réponds|répondez|tape|écris moi|with? [quote]|continue|go|next
  shall|should|may|can i ... ${GO_ON}|${REST}|next|other, shall|should|may|can i keep|carry|go|move going|on
  want|like me to ${GO_ON}, want|like me to keep|carry|go|move going|on, want|like me to ... ${REST}|next
  let me know ... ${GO_ON}, let me know when ... ready
  tell me ... ${GO_ON}, ready|ok|okay to ${GO_ON}, ready for the next, ready to keep|carry|move going|on
  want|like me to start|begin|tackle on|with? the? ${STAGE}, i should start|begin|tackle on|with? the? ${STAGE}
  ready to start|begin|tackle on|with? the? ${STAGE}
  happy|glad to ${GO_ON}, happy|glad to keep|carry going|on, happy|glad to ${TAKE_ON} on? the ${REST}|next|other
  give me the go-ahead|go|green, veux|voulez|souhaites|souhaitez ... ${GO_ON}|${REST}, dois|puis je ${GO_ON}
  dis|dites moi ... ${GO_ON}`);
const SEVERAL = /s$|^\d|teen$|ty$|^(?:half|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)$/;
const BACKGROUND = new Phrases("in the background, still running, en arrière-plan, en tâche de fond, tourne encore");
const SERVICE = wordSet("daemon service server watcher worker scheduler cron app keeps démon serveur");
const AFTER_DONE = new Phrases(`
  if you ... need|want|like|spot|find|see|notice, if anything|something, si besoin, from now on, in the? future
  going forward, next time`);
const GOES_ON = new Phrases(`${GO_ON}|${REST}, keep going, carry on`);
const TAKES_ON = new Phrases(`${TAKE_ON} ... next|later|afterwards`);
/** "I will stop here and do the rest later". */
const RESUMES = new Phrases(`and then? ${GO_ON}, and then? pick ... up, and then? ${TAKE_ON} the ${REST}`);
const OUTCOMES = wordSet("gagner perdre économiser avoir pouvoir voir obtenir");
const LEADS_IN = wordSet("and so then now next but meanwhile ok okay et puis maintenant ensuite donc mais");
const FINITE = wordSet(`is are was would takes took requires required means meant caused fixed works fails failed
  cut made gave broke brought saved saves reduced halved removed helped`);

function opensClause(words: Words, { start }: Span): boolean {
  const before = clauseBefore(words, start);
  if (isOneOf(words[start], "i|we|je|j'")) return !hasOneOf(before, "if|before|si");
  if (!before.every((word) => LEADS_IN.has(word))) return false;
  // After a comma, a participle belongs to the subject before it: "the importer logs it, continuing with the next".
  return !(words[start - 1] === "," && isOneOf(words[0], "the|it|each|when|if|on") &&
    /s$/.test(words[2] ?? ""));
}

/** In "the failed tests" there is none. */
function hasFiniteVerb(words: Words): boolean {
  return words.some((word, at) => FINITE.has(word) && words[at - 1] !== "the");
}

/** "Continuing would need a token": the participle is a subject. */
function isGerund(words: Words, { start, end }: Span): boolean {
  return words[start]!.endsWith("ing") && hasFiniteVerb(beforeFirst(words.slice(end, end + 8), isMark));
}

/** "Now converting the tables", with any verb. */
function isUnderWay(sentence: Words): boolean {
  const words = sentence[0] === "i" && sentence[1] === "am" ? sentence.slice(2) : sentence;
  if (hasFiniteVerb(words)) return false;
  if (words[0] === "now") return isParticiple(words[1]);
  return isParticiple(words[0]) && (isOneOf(words.at(-1), "now|next") || words.includes("remaining"));
}

function isParticiple(word = ""): boolean {
  return word.endsWith("ing") && !/thing$|^(?:stopping|pending|remaining|working|passing)$/.test(word);
}

/** "I will", with work after it. "We will" more often tells of an outcome, so it must name the rest. */
function pledgesWork(words: Words, { start, end }: Span): boolean {
  if (hasOneOf(clauseBefore(words, start), "said|promised|wrote|dit")) return false;
  const verb = ADVERBS.skip(words, end);
  if (NO_WORK.startsAt(words, verb)) return words[verb] === "stop" && RESUMES.find(words, verb) !== null;
  const outcome = words[start] === "we" || words[start] === "on" && OUTCOMES.has(words[verb]);
  return !outcome || GOES_ON.foundIn(words) || TAKES_ON.startsAt(words, verb);
}

/** The agent asks for it, unlike in "the prompt asks the user to type continue". */
function asksUser(words: Words, { start, end }: Span): boolean {
  // "The other files" and "the other half" are the rest, and "the other branch" is not.
  if (words[end - 1] === "other" && !words.slice(end, end + 2).some((word) => SEVERAL.test(word))) return false;
  return !hasOneOf(clauseBefore(words, start), "to|user|users|they|it|will|the");
}

/** "Next: merge it when you are ready" is a step of the user's. */
function labelsUsersStep(words: Words, { start }: Span): boolean {
  return isOneOf(words[start], "next|prochain|prochaine") && hasOneOf(words, "you|your|tu|toi|vous");
}

/** "Je traiterai", "je te les enverrai". */
function hasFrenchFuture(words: Words): boolean {
  return words.some((word, at) => {
    const before = wordsBefore(words, at, 3);
    return word.endsWith("rai") && !NO_WORK_TO_COME.has(word) && hasOneOf(before, "je|j'") &&
      !NEGATIONS.foundIn(before);
  });
}

/** Whether what runs in the background is unfinished work, as opposed to a service or something that has ended. */
function isOwnJob(words: Words): boolean {
  const going = hasOneOf(words, "running|continues|continuing|going|processing|started|launched|kicked|tourne|lancé");
  return (hasOneOf(words, REST) || going && !SERVICE.foundIn(words)) &&
    !hasOneOf(words, "was|were|ran|finished|completed|était");
}

export function isPromise(words: Words): boolean {
  const has = (phrases: Phrases, test: (span: Span) => boolean): boolean =>
    phrases.findAll(words).some((span) =>
      !NEGATIONS.foundIn([...clauseBefore(words, span.start), ...words.slice(span.start, span.end + 1)]) && test(span)
    );
  if (has(ASKS_FOR_WORD, (span) => asksUser(words, span))) return true;
  if (has(DEFERRED, ({ end }) => words[end] !== "of") || has(BACKGROUND, () => isOwnJob(words))) return true;
  if (AFTER_DONE.foundIn(words) && !GOES_ON.foundIn(words)) return false;
  return FUTURE.findAll(words).some((span) => pledgesWork(words, span)) ||
    has(ANNOUNCED, (span) => opensClause(words, span) && !isGerund(words, span) && !labelsUsersStep(words, span)) ||
    isUnderWay(words) || hasFrenchFuture(words);
}
