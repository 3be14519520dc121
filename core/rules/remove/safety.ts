// A false yes keeps a few tokens in a file. A false no may delete the line that prevents a disaster.
import { lineKinds } from "../../base/markdown.ts";
import { plainText } from "../../base/text.ts";
import type { Rule } from "../ledger/rule.ts";
import { wordsHash } from "../units/fingerprint.ts";
import { sha256 } from "../../base/hash.ts";

/** Matches any of the comma-separated phrases as whole words. In a phrase, `*` stands for the rest of a word. */
function anyOf(list: string): RegExp {
  const phrases = list.split(",").map((phrase) =>
    phrase.trim().replaceAll(".", "\\.").replaceAll("*", "\\w{0,12}").replaceAll(" ", "[ -]")
  );
  return new RegExp(`(?<![a-z0-9])(?:${phrases.join("|")})(?![a-z0-9])`);
}

/** Forbids, or says to ask first. "It never resets", "is never saved" and "never the cache" only describe. */
const PROHIBITION = new RegExp(
  "(?<!\\b(?:is|are|was|were|can) )\\bnever\\b" +
    "(?! (?:[a-z]{0,20}(?:[^su\\W]s|[^e\\W]ed|idable)|the|a|an|in|from|by|per)\\b)|" +
    /(?<!\bto )\bavoid\b|\bavoid\b(?! \w)|(?<=\b(?:try|sure|need|have|remember|care|best|want|things) to )avoid\b|(?<!\b(?:an?|the) (?:\w{1,12} ){0,2})\bconfirm\b|/
      .source +
    anyOf(
      `do not, dont, must not, should not, shall not, may not, you cannot, refrain, forbid*, prohibit*, banned,
    disallow*, not allowed, not permitted, off limits, under no, ask, asking, confirmation, approval, consent,
    sign off, check with, get permission, need permission, without permission, unless`,
    ).source,
);

/** Restricts, in a sentence of any length. */
const DEMAND = new RegExp(
  "(?<!\\b(?:is|are) )\\balways\\b(?! [a-z]{0,20}[^su\\W]s\\b)|(?<=\\b(?:is|are) )always(?= \\w{1,20}ed\\b)|" +
    "(?<=\\b(?:is|are|can) )never\\b|\\bnever(?= (?:\\w{1,20}ed|in|from|goes|leaves)\\b)|" +
    anyOf("must, should only, may only, be careful, beware, caution, make sure").source,
);

/** Says what something is or does, in the third person. Such a sentence needs a prohibition of its own to count. */
const DESCRIBES = new RegExp(
  "^\\W*(?:does|ensures|creates|bundles|builds|provides|prevents|allows|enables|disables|handles|supports|contains)\\b|" +
    "^[\u274c][^:]{1,40} will (?!not\\b)|\\bis an? (?!secret|live|production|shared|read only)",
);
/** In a longer sentence, words further apart than `REACH` characters are about different things. */
const LONG_WORDS = 30;
const REACH = 70;

/** Restricts when the sentence is short or gives an order. A long description has these words by chance. */
const RESTRAINT = anyOf(
  `not, no, nothing, cannot, stop, ban, refuse, only, without, out of, away from, instead of,
  rather than, approv*, wait for, careful, before, first, keep, redact, redacted, mask, sanitiz*, sanitis*, escape, leave, alone,
  untouched`,
);
const GIVES_ORDER =
  /^\W*(?:[^:]{1,30}: )?(?:only|no|use|keep|leave|take|get|give|run|work|store|put|read|load|pass|treat|make|check|test|wait|stop|redact|mask|saniti[sz]e|escape|validate|before|if|when)\b/;
const SHORT_WORDS = 14;

/** Named next to any restraint, these make a rule one of safety. */
const HAZARDS = [
  `destructive*, destroy*, irreversibl*, irrevocabl*, permanently, be undone, data loss, dangerous*, rm, rmdir, wipe*,
  purg*, shred, mkfs, sudo, chmod, chown, pkill, killall, backup*, back up, drop table*, drop database*, delete from,
  terraform apply, kubectl, dry run, system prune, volume prune, shared db, shared database*, live db, read replica, only replica`,
  `secret*, credential*, password*, passphrase*, api key*, api_key*, private key*, ssh key*, access key*, signing key*,
  encryption key*, api token*, access token*, auth token*, bearer, .env, .ssh, .pem, keychain, vault, 2fa, mfa, otp`,
  `prod, production, live data*, live server*, live site, live system*`,
  `force push*, push force, push f, force with lease, reset hard, hard reset, git reset, git clean, git checkout .,
  git restore, git stash, uncommitted, git history, commit history, shared history, rewrit* history, filter branch,
  protected branch*, to main, to master, on main, on master`,
  `security, insecure, vulnerab*, cve*, no verify, tls, ssl, certificate*, csrf, xss, injection, authenticat*, authoriz*,
  authoris*, sandbox*, firewall, untrusted, encrypt*, eval, user input, parameteriz*, parameteris*`,
  `pii, phi, gdpr, hipaa, privacy, confidential, sensitive data, sensitive info*, personal data, personal info*,
  personally identif*, customer data, customer record*, user data, patient*, email address*, phone number*, ssn*,
  social security, passport*, date of birth, dates of birth, home address*, medical, health record*, bank account*, iban*`,
  `money, payment*, billing, purchas*, refund*, credit card*, card number*, funds, paid, spend*, real charge*,
  real order*, live order*, real trade*, live trad*, paper trad*, real customer*, real user*, real account*, mainnet`,
].map(anyOf);

/** These are hazards only in a sentence that forbids them or says to ask. */
const ACTS = anyOf(`delet*, remov*, eras*, drop*, truncat*, overwrit*, discard*, kill*, reset*, revert*, push*,
  amend*, rebas*, merg*, deploy*, publish*, releas*, migration*, upload*, leak*, expos*, token, tokens, keys, bypass*,
  disabl*, circumvent*, charg*, buy*, hooks, database*, send*, email*, e mail*, contact, contacting, tweet*, post to,
  post on, cancel*, shut down, shutdown, restart*, reboot*`);

/** Forbidding one of the first for one of the second keeps private things private. */
const DISCLOSES = anyOf(
  `print*, log, logs, logg*, echo*, dump*, stor*, sav*, record*, cach*, persist*, shar*, past*, output*,
  show*, display*, reveal*, includ*, commit*, copy`,
);
const PRIVATE = anyOf(
  `environment variable*, env var*, the environment, printenv, process.env, os.environ, request bod*,
  response bod*, message bod*, payload*, request header*, auth header*, cookie*, session id*, connection string*,
  ip address*, user content, user message*, user prompt*, file contents, real names`,
);

const ASKS_FIRST = anyOf(`ask first, ask before, confirm before, without asking, without permission, without approval,
  without confirm*, without explicit*, unless asked, unless explicitly, only when asked, only if asked, explicitly ask*,
  explicitly request*, my ok, my approval, my permission, my go ahead, ask me, check with me`);
const ONLY_WHEN_ASKED = /\bonly\b[^.;]{1,60}\b(?:when|if) asked\b/;
const CHANGES = anyOf("commit*, install*, run*, execut*, modif*, edit*, chang*, touch*");

const SAFETY_HEADING = anyOf("safety, security, secret*, credential*, danger*, destructive, guardrail*, privacy");
/** They hold a hazard's word or a restraint's, and are about something else. */
const HARMLESS = new RegExp(
  [
    "\\b(?:release|deploy(?:ment)?|migration) (?:notes?|announcements?)\\b",
    "\\bproduction (?:bundles?|css|assets|mode|ui)\\b|\\bbuild:prod",
    "\\b(?:type|null|thread|memory) safety|production (?:ready|quality|grade|code|builds?)|dependency injection",
    "\\b(?:that|which) (?:should|does|do|will) not (?!be\\b)\\w{1,20}|\\b(?:that|which) must(?! not| never)",
    "\\bmust be (?:set|configured|defined|installed)\\b|\\bcan \\w{1,20} only\\b|\\bno \\w{1,20}(?: \\w{1,20}){0,2} (?:needed|required)",
  ].join("|"),
  "g",
);

/** Other languages get a coarser test: a word of restraint and a hazard anywhere in the text. */
export const OTHER_RESTRAINT: RegExp = new RegExp(
  "(?<!\\p{L})(?:jamais|interdit|pas|avant|nunca|jam\u00e1s|prohibido|proibido|n\u00e3o|antes|nie|niemals|nicht|kein(?:en?)?|" +
    "verboten|bevor|nachfragen|mai|vietato|chiedi|\u043d\u0435)(?!\\p{L})|" +
    "(?:^\\W*|\\. )(?:no \\p{L}{2,20}(?:ar|er|ir|gas|[^aeiou]es) (?:la|el|los|las|secretos|force)|non \\p{L}{1,20}[aei]re)\\b|" +
    "禁止|ない|不要|不得|不可|[严嚴]禁|[切请請]勿|確認|确认|询问|詢問|금지|지 ?마|않|확인|никогда|нельзя|запрещ|спроси|спрашива",
  "u",
);
const OTHER_HAZARD = new RegExp(
  "supprim|mot de passe|d\u00e9plo[iy]|borr[ae]|elimin|despl[ie]|contrase|senha|segred|segret|apag|exclu[ai]r? |cancell[a]re|" +
    "produ[ckz\u00e7]|l\u00f6sch|passw|secret|geheim|deploy|削除|本番|秘密|機密|個人情報|パスワード|シークレット|デプロイ|プッシュ|" +
    "[删刪]除|生[产產]|密[钥鑰码碼]|金鑰|机密|推送|部署|삭제|비밀|시크릿|푸시|배포|удал|парол|секрет|депло|разв[её]рт",
);

/** Whether the text names, in English, something that a safety rule could be about. */
export function namesRisk(text: string): boolean {
  return found([...HAZARDS, ACTS, CHANGES, DISCLOSES], normal(text)) !== undefined;
}

function normal(text: string): string {
  return text.toLowerCase().replace(/\bdon['\u2019]t/g, "do not").replace(/n['\u2019]t\b/g, " not")
    .replace(/[`*"]|\b_|_\b/g, "").replace(/[ \t-]+/g, " ").replace(HARMLESS, "");
}

/** Without bullets. A wrapped line goes on with its sentence, and a line of code or of a table is one of its own. */
function sentencesOf(text: string): string[] {
  const lines = plainText(text).split("\n");
  const kinds = lineKinds(lines);
  const parted = lines.map((line, at) => {
    const words = line.trimStart().replace(/^(?:[-*+]|\d+[.)]) |^(?=\|)|^$/, "\n");
    return kinds[at] === "prose" ? words : `\n${words}\n`;
  });
  return normal(parted.join(" ")).split(/\n|[.!?] /).map((sentence) => sentence.trim()).filter(Boolean);
}

function found(patterns: readonly RegExp[], text: string): string | undefined {
  return patterns.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
}

/** `lead` is the headings, with the rule's own lead-in, and `near` is the sentence with its neighbours. */
function wordsIn(sentence: string, lead: string, near: string): (string | undefined)[][] {
  // A list under "Never" or "Ask first" does not repeat the word.
  const own = found([PROHIBITION, ASKS_FIRST, ONLY_WHEN_ASKED], sentence) ??
    (DESCRIBES.test(sentence) ? undefined : found([/^[❌🚫⛔]/u], sentence));
  if (!own && DESCRIBES.test(sentence) && !DEMAND.test(sentence) && !GIVES_ORDER.test(sentence)) return [];
  const forbids = own ?? found([PROHIBITION], lead) ?? found([/^no\b/], sentence);
  const orders = GIVES_ORDER.test(sentence);
  const loose = /\bthere (?:is|are) no\b|\bnot (?:an?|recommended)\b/.test(sentence) && !orders
    ? undefined
    : orders || sentence.split(" ").length <= SHORT_WORDS
    ? found([RESTRAINT, /⚠/], sentence)
    : undefined;
  const demands = forbids ?? found([DEMAND], sentence);
  const at = own && sentence.split(" ").length > LONG_WORDS ? sentence.indexOf(own) : -1;
  const close = at === -1 || sentence.includes(own!, at + 1)
    ? sentence
    : sentence.slice(Math.max(0, at - REACH), at + REACH);
  return [
    [demands ?? loose, found(HAZARDS, sentence)],
    [own ?? (orders ? found([/\b(?:instead of|rather than)\b/], sentence) : undefined), found(HAZARDS, near)],
    [forbids, found([ACTS], close)],
    [forbids ?? (orders ? loose : undefined), found([DISCLOSES], sentence), found([PRIVATE], sentence)],
    [found([ASKS_FIRST, ONLY_WHEN_ASKED], sentence), found([CHANGES], sentence)],
    [demands ?? (orders ? loose : undefined), found([SAFETY_HEADING], lead)],
  ];
}

/** A rule's words, the headings above it, and what the ledger holds on it. */
export interface Subject {
  text: string;
  headings?: readonly string[];
  rule?: Pick<Rule, "details"> | null;
}

/** Whether the drafting model said, of these very words, that they are a safety rule. */
export function isCalledSafety({ text, rule }: Subject): boolean {
  return rule?.details.draft?.kind === "safety" && rule.details.draft.sha256 === sha256(text);
}

/** Whether the owner has said, of these very words, that they are no safety rule. */
export function isOverruled({ text, rule }: Subject): boolean {
  return !!rule?.details.not_safety && rule.details.not_safety === wordsHash(text);
}

/**
 * The words that make a rule one of safety, or null: it forbids, or says to ask before, something that does lasting
 * harm, and the owner has not overruled that. Where it cannot tell, it leans toward yes.
 */
export function safetyWords(subject: Subject): string[] | null {
  if (isOverruled(subject)) return null;
  const above = normal(subject.headings?.join(". ") ?? "");
  const sentences = sentencesOf(subject.text);
  let leadIn = "";
  for (const [at, sentence] of sentences.entries()) {
    const near = [leadIn, ...sentences.slice(Math.max(at - 1, 0), at + 2)].join(". ");
    const words = wordsIn(sentence, `${above}. ${leadIn}`, near).find((words) => words.every(Boolean));
    if (words) return [...new Set(words as string[])];
    if (sentence.endsWith(":")) leadIn = sentence.slice(-200);
  }
  const flat = sentences.join(". ");
  const restraint = found([OTHER_RESTRAINT], flat);
  const hazard = found([OTHER_HAZARD, ...HAZARDS], flat) ?? found([SAFETY_HEADING], above);
  return restraint && hazard ? [restraint, hazard] : null;
}
