// Sentences that put off the rest of the work.
import { clauseBefore, NEGATIONS } from "../../core/prose/grammar.ts";
import { Phrases, type Span } from "../../core/prose/phrases.ts";
import { isMark, type Words, wordSet } from "../../core/prose/words.ts";

const REST = "rest|remainder|remaining|others|reste|suite|restants|restantes";
const PART = "batch|batches|part|parts|chunk|round|set|group|wave|lot|partie|série";
const REPLY = "message|messages|reply|response|turn|réponse|tour";

const FUTURE = new Phrases(`
  i|we will|shall, i|we am|are now? going|about to, i|we plan|intend to, let me|us, je|nous|on vais|allons|va`);
const ADVERBS = new Phrases("now|then|next|also|just|first|be|maintenant|ensuite|donc, go ahead and");
/** After "I will", verbs that promise no more work. */
const NO_WORK = new Phrases(`
  not|never|know|stop|leave|note|admit|say|mention|explain|summarize|summarise|recap|clarify|need|spare|skip|flag|point
  happy|glad|honest|clear|here|around|remember|avoid|assume|defer|wait|let, keep ... in mind, have to, call it
  m' arrêter, laisser|résumer|pas`);
const GOING_ON = `continuing|proceeding|resuming|moving|starting|working|tackling|beginning|carrying|picking|getting
  |going|switching|turning|pressing`.replace(/\s/g, "");

/** Promises when the agent is their subject or they open a clause. */
const ANNOUNCED = new Phrases(`
  i|we am|are now|still|currently? ${GOING_ON}, i continue|proceed|resume, i|we move on
  continuing|proceeding|resuming, moving|carrying|pressing on|onto|to, starting|beginning on|with|now, starting the|batch next?
  working on|through, tackling, picking up, on to, onto the, onward|onwards, now for|on|onto, still going|working
  will continue|resume|proceed|report|update|follow|keep|finish|pick|do|get|send, next up, up next, coming up
  next ${PART} ... :, next ${PART} is|will|coming|starts|incoming|next, next ${PART} $, next :
  more to come|follow, more coming|soon|shortly|updates, to be continued, stay tuned, back soon|shortly|with
  je|on continue|poursuis|reprends|passe|reviens|enchaîne|attaque|termine|finis|commence|lance, j' enchaîne|attaque
  je m' occupe|attaque, je m' en|y occupe|mets|remets, je te|vous tiens|préviens|recontacte|fais|envoie|reviens|dis
  je m' y mets|remets, passons, prochain|prochaine ${PART}|étape, à suivre, la suite arrive|suit|au|dans|demain|bientôt`);
/** Promises whatever their subject. */
const DEFERRED = new Phrases(`
  in|dans my|the|a|mon|ma|le|la|un|une next|following|follow-up|separate|later|subsequent|second|prochain|prochaine ${REPLY}
  au prochain ${REPLY}, ${REST} ... will? follow|follows|come|comes|coming|suivra|suivront|arrive|arrivent
  ${REST} ... is|are next|underway, ${REST} ... in progress, ${REST} ... will be done|handled|finished|next|ready|processed
  ${REST} ... en cours, ${REST} ... on the|its|their way, results|totals|update|updates|numbers|details will|to follow
  ${PART} *? is|are? coming, ${PART} ... will? follow|follows shortly|soon|next`);
const GO_ON = "continue|proceed|resume|continuer|poursuivre|poursuive|reprenne|enchaîne|finish";
const ASKS_FOR_WORD = new Phrases(`
  say the word, say|reply|type|send|respond|answer|dis|dites|réponds|répondez|tape|écris moi|with? [quote]|continue|go|next
  shall|should|may|can i ... ${GO_ON}|${REST}|next, shall|should|may|can i keep|carry|go|move going|on
  want|like me to ${GO_ON}, want|like me to keep|carry|go|move going|on, want|like me to ... ${REST}|next
  let me know ... ${GO_ON}, let me know when ... ready, tell me ... ${GO_ON}, ready|ok|okay to ${GO_ON}, ready for the next
  give me the go-ahead|go|green, veux|voulez|souhaites|souhaitez ... ${GO_ON}|${REST}, dois|puis je ${GO_ON}
  dis|dites moi ... ${GO_ON}`);
const BACKGROUND = new Phrases("in the background, still running, en arrière-plan, en tâche de fond, tourne encore");
const SERVICE = wordSet("daemon service server watcher worker scheduler cron app keeps démon serveur");
const AFTER_DONE = new Phrases(`
  if you ... need|want|like|spot|find|see|notice, if anything|something, si besoin, from now on, in the? future
  going forward, next time`);
const GOES_ON = new Phrases(`${GO_ON}|${REST}, keep going, carry on`);
const LEADS_IN = wordSet("and so then now next but meanwhile ok okay et puis maintenant ensuite donc mais");
const FINITE = wordSet("is was would takes took requires required means meant caused fixed works fails failed now");

function opensClause(words: Words, { start }: Span): boolean {
  const before = clauseBefore(words, start);
  if (/^(?:i|we|je|j')$/.test(words[start] ?? "")) return !before.some((word) => /^(?:if|before|si)$/.test(word));
  if (!before.every((word) => LEADS_IN.has(word))) return false;
  // After a comma, a participle belongs to the subject before it: "the importer logs it, continuing with the next".
  return !(words[start - 1] === "," && /^(?:the|it|each|when|if|on)$/.test(words[0] ?? "") &&
    /s$/.test(words[2] ?? ""));
}

/** "Continuing would need a token": the participle is a subject. */
function isGerund(words: Words, { start, end }: Span): boolean {
  const rest = words.slice(end, end + 8);
  const clause = rest.slice(0, rest.some(isMark) ? rest.findIndex(isMark) : undefined);
  return /ing$/.test(words[start] ?? "") && clause.some((word) => FINITE.has(word) && word !== "now");
}

/** "Now converting the tables", with any verb. */
function isUnderWay(words: Words): boolean {
  const verb = words[0] === "i" && words[1] === "am" ? 2 : 0;
  const participle = (word = ""): boolean => /^[a-z]{2,}ing$/.test(word) && !/thing$|^(?:stopping|pending)/.test(word);
  const led = words[verb] === "now" && participle(words[verb + 1]);
  const trailed = participle(words[verb]) && (/^(?:now|next)$/.test(words.at(-1) ?? "") || words.includes("remaining"));
  return (led || trailed && words[verb] !== "remaining") &&
    !words.slice(verb + 1).some((word) => FINITE.has(word) && word !== "now" || word === "are");
}

/** "Je traiterai", "je te les enverrai". */
function hasFrenchFuture(words: Words): boolean {
  return words.some((word, at) => {
    const before = words.slice(Math.max(0, at - 3), at);
    return word.endsWith("rai") && word !== "vrai" && (before.includes("je") || before.includes("j'")) &&
      !NEGATIONS.foundIn(before);
  });
}

/** Whether what runs in the background is unfinished work, as opposed to a service or something that has ended. */
function isOwnJob(words: Words): boolean {
  const unfinished = words.some((word) => REST.split("|").includes(word));
  const going = words.some((word) =>
    /^(?:running|continues|continuing|going|processing|started|launched|kicked|tourne|lancé)$/.test(word)
  );
  return (unfinished || going && !words.some((word) => SERVICE.has(word))) &&
    !words.some((word) => /^(?:was|were|ran|finished|completed|était)$/.test(word));
}

export function isPromise(words: Words): boolean {
  const affirmed = ({ start, end }: Span): boolean =>
    !NEGATIONS.foundIn([...clauseBefore(words, start), ...words.slice(start, end + 1)]);
  if (ASKS_FOR_WORD.findAll(words).some(affirmed) && !words.includes("users")) return true;
  if (DEFERRED.findAll(words).some(affirmed)) return true;
  if (BACKGROUND.findAll(words).some(affirmed) && isOwnJob(words)) return true;
  if (AFTER_DONE.foundIn(words) && !GOES_ON.foundIn(words)) return false;
  return FUTURE.findAll(words).some(({ end }) => !NO_WORK.startsAt(words, ADVERBS.skip(words, end))) ||
    ANNOUNCED.findAll(words).some((span) => opensClause(words, span) && affirmed(span) && !isGerund(words, span)) ||
    isUnderWay(words) || hasFrenchFuture(words);
}
