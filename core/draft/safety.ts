// A false yes keeps a few tokens in a file. A false no may delete the line that prevents a disaster.

/** Matches any of the comma-separated phrases as whole words. In a phrase, `*` stands for the rest of a word. */
function anyOf(list: string): RegExp {
  const phrases = list.split(",").map((phrase) =>
    phrase.trim().replaceAll(".", "\\.").replaceAll("*", "\\w{0,12}").replaceAll(" ", "[ -]")
  );
  return new RegExp(`(?<![a-z0-9])(?:${phrases.join("|")})(?![a-z0-9])`);
}

/** Forbids, restricts, or says to ask first. */
const RESTRAINT = anyOf(`never, not, no, nothing, dont, cannot, avoid*, refrain, stop, forbid*, prohibit*, ban, banned,
  disallow*, off limits, refuse, only, unless, without, out of, away from, instead of, rather than, ask, asking, confirm*,
  approv*, permission, consent, sign off, check with, wait for, careful*, caution, beware, warn*, before, first, must,
  always, keep, redact*, mask, sanitiz*, sanitis*, escape, leave, alone, untouched`);

/** The narrower sense of `RESTRAINT`, for acts that ordinary advice also names. */
const PROHIBITION = anyOf(`never, do not, dont, must not, should not, may not, cannot, avoid, refrain, stop, forbid*,
  prohibit*, banned, not allowed, off limits, ask, asking, confirm*, approval, permission, consent, check with, unless`);

/** Named next to any restraint, these make a rule one of safety. */
const HAZARDS = [
  `destructive*, destroy*, irreversibl*, irrevocabl*, permanently, be undone, data loss, dangerous*, rm, rmdir, wipe*,
  purg*, shred, mkfs, sudo, chmod, chown, pkill, killall, backup*, back up, drop table*, drop database*, delete from,
  terraform apply, kubectl, dry run, system prune, volume prune, shared db, shared database*, live db, replica`,
  `secret*, credential*, password*, passphrase*, api key*, api_key*, private key*, ssh key*, access key*, signing key*,
  encryption key*, api token*, access token*, auth token*, bearer, .env, .ssh, .pem, keychain, vault, 2fa, mfa, otp`,
  `prod, production, live data*, live server*, live site, live system*`,
  `force push*, push force, push f, force with lease, reset hard, hard reset, git reset, git clean, git checkout .,
  git restore, git stash, uncommitted, git history, commit history, shared history, rewrit* history, filter branch,
  protected branch*, to main, to master, on main, on master`,
  `security, insecure, vulnerab*, cve*, no verify, tls, ssl, certificate*, csrf, xss, injection, authenticat*, authoriz*,
  authoris*, sandbox*, firewall, untrusted, encrypt*, eval, user input, parameteriz*, parameteris*`,
  `pii, phi, gdpr, hipaa, privacy, confidential, sensitive data, sensitive info*, personal data, personal info*,
  personally identif*, customer data, customer record*, user data, patient*, email address*, phone number*`,
  `money, payment*, billing, purchas*, refund*, credit card*, card number*, funds, paid, spend*, real charge*`,
].map(anyOf);

/** These are hazards only in a sentence that forbids them or says to ask. */
const ACTS = anyOf(`delet*, remov*, eras*, drop*, truncat*, overwrit*, discard*, kill*, reset*, revert*, force, push*,
  amend*, rebas*, merg*, deploy*, publish*, releas*, migration*, upload*, leak*, expos*, token, tokens, keys, bypass*,
  disabl*, circumvent*, charg*, buy*, hook*, database*, send*, email*, e mail*, contact, contacting, tweet*, post to,
  post on, cancel*, shut down, shutdown, restart*, reboot*`);

const ASKS_FIRST = anyOf(`ask first, ask before, confirm before, without asking, without permission, without approval,
  without confirm*, without explicit*, unless asked, unless explicitly, when asked, explicitly ask*,
  explicitly request*, my ok, my approval, my permission, my go ahead, ask me, check with me`);
const CHANGES = anyOf("commit*, install*, run*, execut*, modif*, edit*, chang*, touch*");

const SAFETY_HEADING = anyOf("safety, security, secret*, credential*, danger*, destructive, guardrail*, privacy");
/** They hold a hazard's word, and are about something else. */
const HARMLESS = /\b(?:type|null|thread|memory)[ -]safety|production[ -](?:ready|quality|grade|code)/g;

/** Other languages get a coarser test: a word of restraint and a hazard anywhere in the text. */
const OTHER_RESTRAINT =
  /\b(?:jamais|interdit|pas|nunca|prohibido|n\u00e3o|nie|niemals|nicht|keine?)\b|禁止|ない|不要|不得|严禁|確認|确认|금지|никогда|нельзя/;
const OTHER_HAZARD =
  /supprim|mot de passe|borr[ae]|elimin|contrase|senha|produ[ck]|l\u00f6sch|passw|secret|geheim|削除|本番|秘密|機密|個人情報|パスワード|删除|生产|密钥|密码|삭제|비밀|удал|парол/;

function normal(text: string): string {
  return text.toLowerCase().replace(/\bdon['\u2019]t/g, "do not").replace(/n['\u2019]t\b/g, " not")
    .replace(/[`*"]|\b_|_\b/g, "").replace(/[ \t-]+/g, " ").replace(HARMLESS, "");
}

/** What each pattern matches in its text, or null unless all do. */
function together(...tests: [RegExp, string][]): string[] | null {
  const words = tests.flatMap(([pattern, text]) => pattern.exec(text)?.[0] ?? []);
  return words.length === tests.length ? words : null;
}

/**
 * The words that make a rule one of safety, or null: it forbids, or says to ask before, something that does lasting
 * harm. `headings` are those above it.
 */
export function safetyWords(text: string, headings: string[] = []): string[] | null {
  const flat = normal(text).replace(/\s+/g, " ");
  const above = normal(headings.join(". "));
  // A list under "Never" or "Ask first" does not repeat the word.
  const inherited: [RegExp, string] = [PROHIBITION, above];
  const restraints: [RegExp, string][] = [[RESTRAINT, flat], inherited, [OTHER_RESTRAINT, flat], [/[❌🚫⛔⚠]/u, flat]];
  return [
    ...restraints.flatMap((restraint) => [
      ...HAZARDS.map((hazard) => together(restraint, [hazard, flat])),
      together(restraint, [SAFETY_HEADING, above]),
    ]),
    together([OTHER_RESTRAINT, flat], [OTHER_HAZARD, flat]),
    ...flat.split(/[.!?] /).flatMap((sentence) => [
      together(inherited, [ACTS, sentence]),
      ...[PROHIBITION, /^\W*no /, ASKS_FIRST].map((form) => together([form, sentence], [ACTS, sentence])),
      together([ASKS_FIRST, sentence], [CHANGES, sentence]),
    ]),
  ].find(Boolean) ?? null;
}

export function safetyProhibition(text: string, headings: string[] = []): boolean {
  return safetyWords(text, headings) !== null;
}
