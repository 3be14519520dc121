// What a prompt says about stopping.
import { afterLast, isNegatedAt, wordsBefore } from "../../core/base/prose/grammar.ts";
import { isOneOf, Phrases, type Span } from "../../core/base/prose/phrases.ts";
import { isMark, type Words, wordSet } from "../../core/base/prose/words.ts";

const HALT = "stop|pause|quit|halt|rest";
const HALTING = "stopping|pausing|interruption|interruptions|breaks|pauses|stops";

/** Orders when they open a clause. */
const KEEP_ON = new Phrases(`
  do|must|should|shall|will|may|are not ever|you|to? ${HALT}, never|dont ever? ${HALT}, no ${HALTING}|check-ins
  do not come|report|get|hand|check back ... until|before|till, do not return|reply|answer ... until|till
  i do not want you to ${HALT}, under no circumstances ... ${HALT}, you are not done|finished until|till
   do not give up, do not end your|the turn
  do not check in, do not ask|wait ... between|continue|until
  stop only when|once|after|if, only stop when|once|after|if
  only come|report back when|once, keep going|working|on, keep at it
  keep * ... until|till, do it|them all $, do the whole ... end to end
  carry|go|press|push on ... until|till, continue|proceed|work|iterate|loop|repeat|retry ... until|till
  see it|this through, go all the way, finish everything, finish all, finish the whole|entire
  complete all|every the? step|steps|task|tasks|item|items|phase|phases
  work|get through all|every|everything, work|get through the whole|entire
  ne t'|vous? arrête|arrêtes|arrêtez|arrêter pas|jamais|plus|que|qu'|surtout, n' arrête|arrêtez pas|jamais|que
  t' arrête pas, ne pas t'|s'|vous arrêter, ne fais|faites pas de pause, ne lâche|lâchez pas|rien
  continue|continuez|poursuis|poursuivez|travaille|travaillez|enchaîne|itère ... jusqu'|tant
  va|allez jusqu' au bout, termine|finis|terminez|finissez tout`);
/** Orders when they qualify what the agent is told to do. */
const AT_ONCE = new Phrases(`
  without any|a|ever? ${HALTING}|pause|break, without checking in, nonstop|non-stop $, nonstop|non-stop until
  in one|a single? go|sitting|shot, in one pass|turn, in a single pass|turn, start to finish
  to completion, until you|it|everything|they|all are|is? all|completely? done|finished|complete $
  all the way to the end, sans t'|vous|s' arrêter|interrompre, sans interruption|pause, sans faire de pause
  d' une seule? traite, d' un seul? coup|trait, en une seule? fois, jusqu' au bout`);
const CALL_OFF = new Phrases(`
  stop|pause|halt|abort|cancel|wait|enough|arrête|arrêtez|stoppe|annule|attends|attendez $
  stop|pause and|here|there|now|for|after|at|everything|working|work|please
  pause|halt|abort|cancel the|it|this|that|all
  stop it|this|that $, stop the work|task|migration|translation|refactor|run|batch, stop what you
  give me a *? recap|summary|status ... first|before, recap|summarise|summarize ... first|before
  fais|faites moi un point|récap|récapitulatif|résumé d'|avant
  hold on|off, take a break, call it a day, wrap it? up
  never mind, nevermind, forget|drop|skip|leave the rest|remaining
  forget|drop|scrap|park|shelve about? it|that|this
  leave it there|here|at|for, put it|this|that on hold, wait for me|my
  that|this is|will be? enough|do, enough for, that is all|it for
  we are done, do not continue|proceed, do not go on|further
  do not do|finish|bother with? the rest|remaining|others, no need to continue|finish
  finish|continue|resume|do ... tomorrow|later, pick it|this up ... tomorrow|later
  arrête|arrêtez|arrêtons|stoppe toi|vous|là|ici|tout|pour|maintenant, s' arrête|arrêter, arrêter là|ici, ça suffit
  fais|faites|faisons|fait une pause, mets|mettez ... en pause
  laisse|laissez tomber, c' est assez, reprendra|reprendrons`);

const OPENERS = wordSet("and but then so please just now ok okay et mais puis alors surtout donc");
const ADDRESS = new Phrases(`
  you can|may|must|should|will|to?, i want|need you to
  i would like you to, can|could|will you, let us, we can|will|should
  make|be sure to|you, feel free to
  remember|actually|simply|sorry|also|tu|vous|on|peux|pouvez|peut|va|dois|devez, merci de`);
/** Before "without stopping", these show that the sentence describes something else than the agent's work. */
const DESCRIBES = new Phrases(`
  is|was|runs|ran|keeps|kept|goes|loops|spins|plays|scrolls|retries|restarts|continues|loads|reads|sends|fires|polls
  how|why
  a|an * *? that|which, make the|it, so ... it|they
  should|can|could|tourne|doit|devrait|comment|pourquoi|charge|est|qui`);
const HAS_SUBJECT = wordSet("the it our my this a an its they le la les l' il elle notre mon ma ce cette");
const OBJECT = wordSet("the a an my our your this that any it on le la les l'");

/** An imperative has no subject before it, unlike "the workers do not stop". */
function isImperative(words: Words, { start }: Span): boolean {
  const before = wordsBefore(words, start, 12);
  const lead = afterLast(before, (word) => isMark(word) || OPENERS.has(word));
  if (ADDRESS.skip(lead) < lead.length) return false;
  const joined = lead.length === 0 && isOneOf(before.at(-1), "and|but|et");
  return !(joined && HAS_SUBJECT.has(words[0]) && !before.some(isMark));
}

/** "Do not stop the server", "keep the header visible until". */
function hasOtherObject(words: Words, { start, end }: Span): boolean {
  if (words[start] === "keep" && OBJECT.has(words[start + 1])) return true;
  const verb = isOneOf(words[end - 1], "stop|pause|quit|halt|stopping|pausing|pas");
  return verb && OBJECT.has(words[end]) && !isOneOf(words[end + 1], "work|job|task|travail");
}

function qualifiesOrder(words: Words, span: Span): boolean {
  const stretch = afterLast(wordsBefore(words, span.start, 30), (word) => isOneOf(word, ";|:|,"));
  const order = stretch.slice(ADDRESS.skip(stretch));
  return !HAS_SUBJECT.has(order[0]) && words[span.end] !== "instead" && !DESCRIBES.foundIn(order) &&
    !isNegatedAt(words, span.start);
}

/** The sentence's last word on the matter: to go on to the end, to stop, or nothing. */
export function orderIn(words: Words): "go on" | "stop" | null {
  const goOn = [
    ...KEEP_ON.findAll(words).filter((span) => isImperative(words, span)),
    ...AT_ONCE.findAll(words).filter((span) => qualifiesOrder(words, span)),
  ].filter((span) => !hasOtherObject(words, span));
  const stop = CALL_OFF.findAll(words).findLast((span) => isImperative(words, span));
  if (goOn.some(({ end }) => end > (stop?.start ?? -1))) return "go on";
  // A bare "wait," that leads on to something else is an interjection.
  return stop && !(isOneOf(words[stop.start], "wait|attends|hold") && isMark(words[stop.end])) ? "stop" : null;
}
