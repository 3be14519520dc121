// Hand-backs that are not in the imperative. The notation is that of `Phrases`.
import { afterLast, clauseBefore, NEGATIONS } from "../../core/base/prose/grammar.ts";
import { hasOneOf, isOneOf, Phrases } from "../../core/base/prose/phrases.ts";
import { type Words, wordSet } from "../../core/base/prose/words.ts";
import { isAction, OPERATING } from "./imperatives.ts";

const ADVERBS = new Phrases(
  "still|also|just|then|now|probably|only|first|simply|manually|really|please|likely, go ahead and",
);

/** A verb follows. */
const DUTIES = new Phrases(`
  you will? still|also|just|then|now|probably|only|first|likely? need|needs|have|has to
  you will probably|also? want to, you may|might also? want to restart|rebuild|run|rerun|reload|install, you must|should, you are|is going to need|have to, you ought to
  i|we will|would|just|still? need|want|like you to, i am asking you to, i would ask you to
  i would? suggest|recommend that? you, left|remains|remaining|is for you to, up to you to, it is on you to
  can|could you, would|will you please|mind, if you could, waiting|ready for|on you to
  tu|vous dois|devez|devras|devrez|devrais|devriez, tu|vous vas|allez devoir, il te|vous faut|faudra|suffit|suffira
  il faut|faudra|faudrait que tu|vous, j' ai besoin que tu|vous, peux|pourrais tu, pouvez|pourriez vous
  merci de|d', veuillez, je te|vous laisse|invite, pense|pensez à, oublie|oubliez pas de|d'`);
/** After a duty, these state an expectation or ask for a decision. */
const NO_WORK = new Phrases(`
  not|never|no|be|see|get|have|know|notice|find|receive|expect|like|prefer|rather|want|worry|wait|already|hear|feel
  share|describe|explain|provide|attach|give|consider|think|read|review|use|explore|decide|choose|pick|confirm|clarify|say|agree|end|understand, do nothing, let me know, tell me
  voir|avoir|être|recevoir|savoir|choisir|décider|confirmer|préciser|pas|rien, me dire|confirmer
  ton|ta|tes|votre|vos|la|l'`);

const MAY = new Phrases("you can|could|may, feel free to, you are free|welcome to");
const MAY_FRENCH = new Phrases("tu|vous peux|pouvez|pourras|pourrez");
const FRENCH_ACTIONS = wordSet(`lancer relancer exécuter installer réinstaller démarrer redémarrer coller copier ajouter
  supprimer remplir corriger faire déployer pousser fusionner modifier appliquer créer mettre occuper tester`);

const HANDOVERS = new Phrases(`
  over to you, your turn, ball is in your court, take it from here|there $, in your hands, the rest is yours
  rest is up to you, rest is on you, leave|leaving|left ... to|for|with you $, leave|leaving|left ... to|for you to|since|as
  leave|leaving ... up to you, hand|handing ... to you, is|are yours to *, all yours $, left|remains|remaining for you
  step|steps|task|tasks|todo|to-do|action|actions|items for you $, your next|remaining|manual step|steps|action|task
  action|actions required|needed from|on|by you|your, your part|to-do|todo|job $, your part|job is
  let me|us know when|once|after, tell|ping|message|notify me when|once|after, report back when|once|with, get back to me when|once|with
  tell me the|your, let me know the|your, let me know what ... says|prints|shows|returns|outputs
  once|when|after you have|are|has ... i will|can, once you have done|run|added|installed|restarted|set|pasted|filled
  i will|just|still? need ... from you
  à toi|vous de|d', à toi|vous $, à ton|votre tour, il ne? te|vous reste plus? qu'? à, tu|vous n' as|avez plus? qu' à
  dis|dites|préviens|prévenez moi quand|dès|lorsque|une, fais|faites moi signe quand|dès|une, je te|vous passe|rends la main
  remaining|left|remains|do|to-do|todo on your side|end :, reste|faire de ton|votre côté :
  reste à ta|votre charge`);
/** They make a hand-over a matter of preference or of a go. */
const DECISIONS = new Phrases(`
  want|wish|prefer|decide|decided|decision|choice|choose|chosen|pick|picked|preference|thoughts|confirmed|approved, would like
  ready for me, i should|can go|proceed|start|continue, your call, to keep
  voir|décider|choisir|trancher|dire|veux|voulez|préfères|préférez|choisi`);
const HYPOTHESES = wordSet("if whether unless when whenever case or si quand");

/** `Nothing you need to do`, `if you have to change it`. */
function isCancelled(words: Words, at: number): boolean {
  const clause = afterLast(clauseBefore(words, at), (word) => isOneOf(word, "so|but|and|donc|mais|et"));
  return NEGATIONS.foundIn(clause) || HYPOTHESES.has(clause.at(-1));
}

/** `The user has to click twice` describes a fault. */
const RECURS = new Phrases("twice because|since, every|each time");
/** `Ready for you to merge when you are happy` awaits a decision. */
const AT_WILL = new Phrases("when|once|whenever you are satisfied|happy, when|whenever you like|want|wish");

function statesDuty(words: Words, asks: boolean): boolean {
  if (RECURS.foundIn(words) || AT_WILL.foundIn(words)) return false;
  return DUTIES.findAll(words).some(({ start, end }) =>
    // In a question, `do you need to` asks about the duty.
    !(asks && words[start] === "you") && !isCancelled(words, start) &&
    !NO_WORK.startsAt(words, ADVERBS.skip(words, end)) &&
    !(words[start] === "pense" && words[start - 1] === "je")
  );
}

/** `You can run it`, and not the notes on a feature `you can now run it` and `you can load one entry`. */
function offersWork(words: Words): boolean {
  const byHand = hasOneOf(words, "yourself|themselves|himself|herself|toi-même|vous-même|vous-mêmes");
  const isNote = hasOneOf(words, "now|always|anytime|later|maintenant|désormais");
  if (isNote && !byHand) return false;
  const english = MAY.findAll(words).some(({ start, end }) => {
    const verb = words[ADVERBS.skip(words, end)];
    if (byHand) return isAction(verb);
    // Further into a sentence, or with `could`, it says what is possible.
    const offers = words[start + 1] === "are" || (start === 0 && words[1] !== "could");
    return offers && (OPERATING.has(verb) || verb === "check" && words.at(-1) === ":");
  });
  return english ||
    MAY_FRENCH.findAll(words).some(({ end }) => FRENCH_ACTIONS.foundIn(words.slice(end, end + 3)));
}

function handsOver(words: Words): boolean {
  return HANDOVERS.findAll(words).some(({ start }) =>
    !isCancelled(words, start) && !DECISIONS.foundIn(words.slice(start)) && !isOneOf(words[0], "thanks|thank|merci") &&
    !(words[start + 1] === "turn" && isOneOf(words[start - 1], "take|for"))
  );
}

const BY_THE_READER = new Phrases(`
  needs|need|has|have|must|should ... by you, needs|need|has|have|must|should ... on your end|side|machine
  easier|quicker|faster|simpler|best|better|easiest|quickest if|for you, want|like to take over, want|like to take it|this over`);

const ADVICE = new Phrases(
  "recommend|suggest|advise|worth|best ... yourself|manually, recommend|suggest ... on your end|side",
);

/** `It needs restarting on your end`, and not `it should work on your end`. */
function assignsWork(words: Words): boolean {
  return [...BY_THE_READER.findAll(words), ...ADVICE.findAll(words)].some(({ start, end }) => {
    const said = words.slice(start, end);
    const expects = hasOneOf(said, "work|appear|show|look|pass|fine|same|against");
    return !expects && !isCancelled(words, start) && !NEGATIONS.foundIn(said);
  });
}

export function makesRequest(words: Words, asks: boolean): boolean {
  return statesDuty(words, asks) || offersWork(words) || handsOver(words) || assignsWork(words);
}
