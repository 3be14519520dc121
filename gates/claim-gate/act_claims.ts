// Claims that something was pushed, merged, sent, deployed or verified.
import { CONDITIONS } from "../../core/base/prose/grammar.ts";
import { hasOneOf, isOneOf, Phrases } from "../../core/base/prose/phrases.ts";
import { type Words, type WordSet, wordSet } from "../../core/base/prose/words.ts";
import { assertedClauses, AUXILIARIES, type Clause } from "./clause.ts";
import type { Kind } from "./settings.ts";

type Act = Exclude<Kind, "tests">;

/** A French participle with its agreements. */
const agreed = (stems: string): string => stems.replace(/[^|]+/g, "$&|$&e|$&s|$&es");

const VERBS: Record<Act, Phrases> = {
  pushed: new Phrases(`pushed|force-pushed|re-pushed|repushed, force pushed, ${agreed("poussé|pushé")}`),
  merged: new Phrases(`merged|squash-merged|landed, ${agreed("fusionné|mergé")}`),
  sent: new Phrases(`sent|resent|emailed|mailed|posted|messaged|notified|replied, left a comment|review on
    ${agreed("envoyé|posté|transmis")}`),
  deployed: new Phrases(`deployed|redeployed|re-deployed|published|released|shipped|live, rolled out
    ${agreed("déployé|redéployé|publié")}, mis|mise|mises en ligne|production|prod, en ligne|production|prod $
    en ligne|production|prod maintenant|désormais, en ligne|production|prod depuis quelques secondes|instants|minutes`),
  verified: new Phrases(`verified|re-verified|confirmed|double-checked|checked|tested|smoke-tested|validated, made sure
    ${agreed("vérifié|confirmé|testé")}`),
};

/** Statuses with no participle. */
const IDIOMS: [Act, Phrases][] = [
  [
    "pushed",
    new Phrases(`is|are now|all? up? on origin, is|are now|all? up? on the remote, push succeeded|worked
      push went through, commit|commits|changes|branch|everything is|are now|all? up? on github|gitlab`),
  ],
  [
    "deployed",
    new Phrases(`is now? out on npm|pypi|crates.io, is|are now in|on production|prod $
      is|are in|on production|prod now $`),
  ],
  ["verified", new Phrases("checks have? all? pass|passed $")],
  ["merged", new Phrases("merge succeeded, merge is|was? done|complete|successful $")],
  ["sent", new Phrases("email|emails|mail|message|invite|invites|newsletter|reply has|have? went|gone out")],
  [
    "deployed",
    new Phrases(
      "deploy|deployment|déploiement is|was|est|a? succeeded|successful|complete|done|terminé|réussi|effectué",
    ),
  ],
];

const WORK = `it that this they everything change changes fix fixes hotfix patch work update updates feature code both
  c' ça tout correctif correction modifications modification changements`;
const VERSION_CONTROL = `branch branches commit commits pr prs mr pull tag tags origin remote upstream main master
  develop trunk github gitlab repo repository fork branche dépôt`;
const MAIL = `email emails e-mail mail message messages reply invite invites invitation invitations report summary
  invoice invoices comment note newsletter announcement reminder reminders notification slack courriel réponse rapport
  facture commentaire relance récapitulatif`;
const SHIPPED = `app application site website page service worker api function version release build package backend
  frontend docs image production prod staging preview server dashboard npm pypi paquet`;
/** What each act is done to. */
const OBJECTS: Record<Act, WordSet> = {
  pushed: wordSet(`${WORK} ${VERSION_CONTROL} image`),
  merged: wordSet(`${WORK} ${VERSION_CONTROL}`),
  sent: wordSet(`${WORK} ${MAIL}`),
  deployed: wordSet(`${WORK} ${SHIPPED}`),
  verified: wordSet(`${WORK} migration behaviour behavior deployment result results build output comportement`),
};
const GIT_WORDS = wordSet(VERSION_CONTROL.replace(/\b(?:branches|tags?)\b/g, ""));
const MAIL_WORDS = wordSet(MAIL);
/** Parts of a program. Before one of them, "main" and "repository" are not about git. */
const CODE_PARTS = "layer|class|function|method|module|config|file|thread|loop|component|controller|caller|parent";
const IN_CODE = new Phrases(`main|repository|remote|upstream ${CODE_PARTS}`);
const OTHER_SENSE: Record<Act, Phrases> = {
  pushed: new Phrases(`onto|into|back|down|past|array|stack|queue|list|heap|buffer|history|deadline|limit|date|meeting
    up to the *? ${CODE_PARTS}, pile|tableau|loin|analyse, dans le|la|les|l'|un|une, vers le|la bas|haut|gauche|droite
    further|aside|off|below, to the right|left|bottom|top|end|edge|client|clients|browser`),
  merged: new Phrases(`function|functions|helper|helpers|method|methods|cell|cells|list|lists|array|arrays|file|files|on
    config|configs|class|classes|module|modules|object|objects|section|sections|branches|fonctions|fichiers|listes
    entries|rows|records|duplicate|duplicates, into one|a, en un|une`),
  sent: new Phrases(`request|requests|signal|sigterm|sigkill|header|headers|cookie|cookies|payload|stdout|stderr|twice
    above|below|requête, as json|a, wrong|mauvais|mauvaise|paramètre|paramètres|en-tête`),
  deployed: new Phrases("lock|mutex|memory|connection|handle|resource|resources|event|events|reload|with|under"),
  verified: new Phrases("out|off|in|box|checkbox"),
};
/** Verbs that have their sense here only with a fitting object. */
const NEEDS_OBJECT = wordSet("published released shipped live publié");
/** Verbs that are a claim only with the author as their subject, or with what was found after them. */
const NEEDS_AUTHOR = wordSet("checked validated confirmed confirmé made replied left");

const DETERMINERS = wordSet("the a an my your our its their this these those it them le la les un une");
const GENERIC = wordSet("a an each every any un une chaque");
const HABIT = new Phrases(`
  automatically|nightly|daily|weekly|hourly|always|usually|normally|only|every|each|per|by|before|after|twice|instead
  on push|merge|login|submit|save|startup|signup|success|failure|error, automatiquement|chaque|par|avant|après|lors`);
const PREPOSITIONS = wordSet("to on in into at as with via and sur à au aux en dans vers");
const MANNER = wordSet("with using via through over from as");
const AUTHOR = /(?:^| )(?:i|we|i have|we have|ai|avons|on a|i got \S+)$/;
const PASSIVE = /(?:^| )(is|are|est|sont|was|were|got|went|(?:has|have) been|(?:a|ont) été)$/;

const isName = (word: string): boolean => /^(?:\[code\]|v?\d)/.test(word);

function isGitWord(word: string, at: number, words: Words): boolean {
  return GIT_WORDS.has(word) && !IN_CODE.startsAt(words, at) || /^(?:origin|feat|feature|fix)\//.test(word);
}

/** "Merged cells are skipped", "the mail sent to users has a link": the participle only describes a noun. */
function isAdjective({ rest }: Clause): boolean {
  const pluralNoun = /s$/.test(rest[0] ?? "") && !DETERMINERS.has(rest[0]);
  if (pluralNoun && isOneOf(rest[1], "now|no|still|never|always|only")) return true;
  const verb = rest.findIndex((word) =>
    AUXILIARIES.has(word) && word !== "a" || /^(?:contains|shows?|includes?)$/.test(word)
  );
  return verb !== -1 && !hasOneOf(rest.slice(0, verb), "that|it|which|you|the|que|qu'|qui");
}

/** "The app is deployed on Heroku, so its disk is wiped": how the project is hosted, and no news of a deployment. */
function describesHosting({ lead, rest, after }: Clause): boolean {
  if (/fix|change|correctif|version/.test(lead.join())) return false;
  if (isOneOf(rest[0], "via|using|through|from|behind|derrière")) return true;
  if (isOneOf(rest[0], "with|avec")) return !DETERMINERS.has(rest[1]) && !/^succ/.test(rest[1] ?? "");
  const ofThisWork = /\b(?:staging|preview|(?:pr[eé])?prod\w*|you|your|tu|vous)\b/.test([...rest, ...after].join(" "));
  return isOneOf(rest[0], "on|sur") && isOneOf(after[1], "so|donc|which") && !ofThisWork;
}

/** "The states are draft, sent and paid". */
function namesState({ rest, opening }: Clause): boolean {
  return rest.length === 0 && hasOneOf(opening, "statuses|states|statuts|états");
}

/** A present passive may say what software does each time. */
function describesSoftware(act: Act, clause: Clause): boolean {
  const { lead, rest, opening, after } = clause;
  const around = [...opening, ...lead, ...rest];
  if (GENERIC.has(lead[0]) || HABIT.foundIn(rest) || CONDITIONS.foundIn(around)) return true;
  if (act === "deployed") return describesHosting(clause);
  if (act !== "sent" && act !== "verified") return false;
  const barePlural = lead.length === 2 && lead[1] === "are" && rest.length > 0;
  if (barePlural) return true;
  const inSeries = opening.length > 0 && !isOneOf(lead[0], "it|c'|everything|tout") && after.length > 0;
  return GENERIC.has(opening[0]) || inSeries || MANNER.has(rest[0]);
}

/** Whether the author did it, or reports it as the state of their work. */
function isOwn(act: Act, clause: Clause): boolean {
  const { verb, lead, rest } = clause;
  const tail = lead.slice(-3).join(" ");
  const isObject = (word: string): boolean => OBJECTS[act].has(word) || isName(word);
  if (AUTHOR.test(tail)) return verb !== "live";
  if (namesState(clause)) return false;
  if (isOneOf(rest[0], "by|par")) return /ing$|^(?:me|hand|moi)$/.test(rest[1] ?? "");
  if (NEEDS_AUTHOR.has(verb) && !(lead.length === 0 && rest.length > 1) && !/^work/.test(rest[0] ?? "")) return false;
  // With no subject and no object, "Sent over stdin" is a step in how something works.
  if (lead.length === 0 && act === "sent" && MANNER.has(rest[0])) return MAIL_WORDS.foundIn(rest);
  if (lead.length === 0) return !isAdjective(clause) && (verb !== "live" || PREPOSITIONS.has(rest[0] ?? "to"));
  const passive = PASSIVE.exec(tail)?.[1];
  if (passive) {
    const present = isOneOf(passive, "is|are|est|sont");
    const subordinate = clause.link === "since" || isOneOf(lead[0], "puisque|puisqu'|comme") ||
      hasOneOf(lead.slice(1), "that|which|qui|only");
    if (subordinate || present && describesSoftware(act, clause)) return false;
    const fresh = /been|été/.test(passive) || act === "deployed" && !NEEDS_OBJECT.has(verb);
    const allOfIt = lead.length === 1;
    return fresh || allOfIt || lead.some(isObject) || rest.some(isGitWord) || verb === "live" && rest.length === 0;
  }
  const headline = isObject(lead.at(-1) ?? "") && lead.length < 5 && !AUXILIARIES.foundIn(lead);
  return headline && !DETERMINERS.has(rest[0]) && !isAdjective(clause) && verb !== "live";
}

function hasSense(act: Act, { verb, lead, rest }: Clause): boolean {
  const near = [...lead, ...rest];
  if (act === "verified") return !OTHER_SENSE.verified.startsAt(rest) || verb !== "checked";
  if ((act === "pushed" || act === "merged") && near.some(isGitWord)) return true;
  if (act === "sent" && !rest.includes("twice") && MAIL_WORDS.foundIn(rest)) return true;
  if (OTHER_SENSE[act].foundIn(rest) && !/^(?:re)?deployed/.test(verb) || verb === "landed") return false;
  if (act !== "merged" && !NEEDS_OBJECT.has(verb)) return true;
  // A number is a version or a pull request only as the verb's own object or subject, unlike in "merged step 4".
  const numbers = act === "merged" ? [lead[0] ?? "", rest.length === 1 ? rest[0]! : ""] : near;
  return rest.length === 0 || OBJECTS[act].foundIn(near) || numbers.some((word) => /^v?\d/.test(word));
}

/** An image goes to a registry, which is to publish it. What is live on a branch was pushed. */
function kindOf(act: Act, { lead, rest }: Clause): Kind {
  if (act === "deployed" && rest.slice(0, 4).some(isGitWord)) return "pushed";
  return act === "pushed" && hasOneOf([...lead, ...rest], "image|images|registry") ? "deployed" : act;
}

const PAST = new Map(
  Object.entries({ push: "pushed", merge: "merged", send: "sent", deploy: "deployed", verify: "verified" }),
);

/** "I did push" is "I pushed". */
function withoutEmphasis(words: Words): Words {
  const stresses = (at: number): boolean =>
    words[at] === "did" && isOneOf(words[at - 1], "i|we") && PAST.has(words[at + 1] ?? "");
  return words.flatMap((word, at) => stresses(at) ? [] : [stresses(at - 1) ? PAST.get(word)! : word]);
}

export function actsClaimed(sentence: Words): Kind[] {
  const words = withoutEmphasis(sentence);
  const byVerb = (Object.keys(VERBS) as Act[]).flatMap((act) =>
    assertedClauses(words, VERBS[act]).filter((clause) => isOwn(act, clause) && hasSense(act, clause))
      .map((clause) => kindOf(act, clause))
  );
  return [...byVerb, ...IDIOMS.flatMap(([act, idioms]) => assertedClauses(words, idioms).map(() => act))];
}
