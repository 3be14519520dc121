// The reasons why only the user can do something. A word counts in that sense alone.
import { clauseBefore, isNegatedAt } from "../../core/base/prose/grammar.ts";
import { isOneOf, Phrases } from "../../core/base/prose/phrases.ts";
import { type Words, wordSet } from "../../core/base/prose/words.ts";

const KNOWLEDGE = new Phrases(`
  only you would|will|can? know|knows|have|has|hold|remember|remembers|tell|say|answer|judge|recall, you alone know|have
  known only to you, only known to you, only one|person who knows|has|remembers, in your head|memory
  your own? knowledge $, your own? knowledge of|about|and|so|that, knowledge ... you have|hold|alone, knowledge is yours
  toi|vous seul|seule|seuls sais|savez|connais|connaissez|as|avez|peux|pouvez, seul|seule toi|vous
  seul|seule|seuls à le|la|les|l'? savoir|connaître|avoir, ta|votre connaissance, que toi|vous qui`);

const GRAVE = new Phrases(`
  irreversible|irreversibly|irrevocable|unrecoverable|permanent|permanently|external|externally|outward-facing
  not be undone|reversed|recalled|unsent|recovered|restored, not be taken|rolled back, no undo, no way|going back
  not reversible, goes|go|going out to, real customers|money|people, for good
  irréversible|irréversibles|définitif|définitive|définitivement|externe|extérieur, pas de retour`);
const GO = new Phrases(`
  your explicit|final? go|go-ahead|ok|okay|approval|confirmation|sign-off|consent|permission|call|word|yes|decision
  a|the go|go-ahead, green light, confirm|approve|authorize|authorise, say go|yes|so
  feu vert, ton|ta|votre accord|go|validation|confirmation|aval, confirme|confirmez|confirmer`);
/** Said of the act itself, they need no word for the go. */
const GRAVE_ACT = new Phrases(`
  irreversible|irréversible $, irreversible|irréversible and|so|et|donc, not be undone|reversed|recalled|unsent
  irreversible|external act|action|step|operation|deletion|send, action|opération|acte externe|irréversible`);

const NOWHERE = new Phrases(`
  absent|missing from every|all|any, nowhere in|to|on|i, is|are|appears|exists|found|written|recorded nowhere
  not ... anywhere, not in any, not ... in any source|file|document|doc|of, in none of, no source|record has|of|gives
  absent|absente|absents|absentes de tout|toute|tous|toutes, nulle part, introuvable, aucune source, dans aucun|aucune`);
const LACKING = new Phrases(
  `absent|absente|absents|none|neither|nothing|rien, not in|find|there|recorded|listed|found, no trace`,
);
const MISSING_FROM = new Phrases("absent|missing from, not|neither in, not appear in, ni dans, absent|absente du|de");
const SEARCHED = new Phrases("searched|looked|checked|grepped|cherché|fouillé|vérifié, every source, all sources");

const HUMAN_CHECKS = new Phrases(`
  captcha|captchas|recaptcha|hcaptcha|2fa|mfa|otp|totp|two-factor|2-factor|multi-factor|two-step|second-factor
  biometric|biometrics|passkey|yubikey|authenticator|touchid|faceid, second|two factor, touch|face id, your fingerprint
  one-time|sms|verification|single-use|six-digit|6-digit code|password|passcode, security|hardware key|token
  code ... sms|texted, texted ... code, code ... your phone, fingerprint scan|prompt|check, human verification
  double authentification, deux facteurs, second|deuxième facteur, usage unique, code de vérification
  clé de sécurité, clé d' accès, biométrie|biométrique, empreinte digitale`);
const AS_SOFTWARE = new Phrases(`
  component|module|library|package|widget|test|tests|feature|support|handler|middleware|branch|docs|plugin|config
  migration|table|column|flag|integration|dependency|fix|bug|sdk|template|endpoint|service|implementation|settings
  is|are now? implemented|added|fixed|done|wired|merged|ready|written|built|disabled`);
const BUILT = wordSet(`added implemented fixed wrote built removed refactored updated renamed disabled wired
  ajouté corrigé implémenté supprimé module composant`);

/** What an account's owner does on its pages: the agent has neither the rights nor the secrets. */
const OWNERS_WORK = new Phrases(`
  create|register|install a|an|the new? github|oauth|slack app|application
  secret|secrets ... repo|repository|organization|organisation settings, secrets to|in the [code] repo|repository
  repo|repository|organization|organisation settings ... permission|permissions|secret|secrets`);

const TERMS = wordSet("terms tos policy rules agreement eula cgu conditions");
const FORBID = new Phrases(`
  forbid|forbids|forbidden|prohibit|prohibits|prohibited|ban|bans|bar|bars|disallow|disallows|against|violate|violates
  not allow|permit|allowed|permitted, rule|rules out, interdit|interdisent|interdite|proscrivent, autorisent pas`);

/** Not knowing, as in `I cannot tell`, is no obstacle: the agent can look. */
const UNABLE = new Phrases(`
  i can not, i am|was not able|allowed|permitted to, i am|was unable to, i do not have ... access|permission|credentials
  i have no ... access|permission|credentials, je ne peux pas, je n' ai pas accès
  needs|need|requires|require ... sudo|root|admin|interactive|terminal|tty|password, permission denied`);

/** Whether the agent says that the way is closed to it. */
export function isBlocked(words: Words): boolean {
  return UNABLE.findAll(words).some(({ end }) =>
    !isOneOf(words[end], "tell|say|be|know|guarantee|promise|dire|savoir")
  );
}

function needsGo(words: Words): boolean {
  const affirmed = (phrases: Phrases): boolean =>
    phrases.findAll(words).some(({ start }) => !isNegatedAt(words, start));
  return affirmed(GRAVE_ACT) || (affirmed(GRAVE) && GO.foundIn(words));
}

/** `Not in the repository, the wiki or the mail`. */
function listsSources(words: Words): boolean {
  return MISSING_FROM.findAll(words).some(({ end }) => {
    const list = words.slice(end, end + 6);
    return list.some((word, at) =>
      isOneOf(word, ",|and|or|nor|ni") && isOneOf(words[end + at + 1], "the|from|in|dans|du")
    );
  });
}

function isAbsentEverywhere(words: Words): boolean {
  return NOWHERE.foundIn(words) || listsSources(words) || (LACKING.foundIn(words) && SEARCHED.foundIn(words));
}

/** A check that stands in the way, and not one that is being programmed. */
function meetsHumanCheck(words: Words): boolean {
  return HUMAN_CHECKS.findAll(words).some(({ start, end }) => {
    const before = clauseBefore(words, start).slice(-4);
    return !AS_SOFTWARE.startsAt(words, words[end] === "code" ? end + 1 : end) && !BUILT.foundIn(before) &&
      !isOneOf(before.at(-1), "no|without|sans");
  });
}

function termsForbidAutomation(words: Words): boolean {
  const automation = words.some((word) => /^(?:automat|bots?$|robots?$|script|scrap|agents?$)/.test(word));
  return automation && TERMS.foundIn(words) && FORBID.foundIn(words);
}

/** Whether a paragraph, its sentences parted by marks, says why only the user can act. */
export function givesReason(words: Words): boolean {
  return KNOWLEDGE.foundIn(words) || needsGo(words) || isAbsentEverywhere(words) || meetsHumanCheck(words) ||
    OWNERS_WORK.foundIn(words) || termsForbidAutomation(words);
}
