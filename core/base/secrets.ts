// Finds secrets by four means: the forms of `redact`, secretlint's rules, what the words nearby call a value, and how
// random it looks. Too slow to load in a hook. Every repeat is bounded or cannot start inside itself, so it is linear.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { isPlaceholder, redact, REDACTED, replaceKnownForms } from "./redact.ts";

/** These read files or comments, or take any password of a URL for a real one, which `redact` judges better. */
const UNUSED_RULES = /gcp|filter-comments|basicauth|database-connection-string|privatekey|npm/;
const USED_RULES = rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id));
/** Whatever those find has 20 characters in a row or, at Slack's shortest, three joined parts. */
const MAY_BE_ISSUED = /\S{20}|-\w+-\w/;

const PASSWORD = new RegExp(
  "pass(?:word|wd|phrase|code|wort)|(?<![a-z])pwd?|(?:[_-]|store|key)pass|(?<![a-z])(?:pass|pin)(?= ?[:=]| (?:for|is) )|" +
    "identified by|kennwort|mot de passe|contrase[nñ]a|senha|wachtwoord|" +
    "hasło|lösenord|şifre|пароль|密码|密碼|口令|パスワード|비밀번호|암호",
);
const KEY = new RegExp(
  "key|token|secret|credential|cookie(?!: ?[\\w-]{1,40}=)|auth(?:orization)?(?![a-z])|signature|(?<![a-z])(?:sig|salt|pat|dsn)(?![a-z])|" +
    "schlüssel|clé|clave|chave|chiave|jeton|ключ|токен|密钥|金鑰|令牌|キー|トークン|토큰|키",
);
const MARKUP = /[ \t*_`"'“”«»「」|)\]]{0,6}/;
const VERB = /[ \t](?:is|was|to|ist|lautet|est|es|é|è)(?: now)?[ \t:]|[是为為は는은]/;
/** The rest of the name, a few words such as "for staging", and what assigns. */
const LINK =
  `[\\w-]{0,30}(?:[ \\t][\\p{L}\\d'-]{1,20}){0,4}?(?: \\([\\w ]{1,20}\\))?${MARKUP.source}(?::=|=>|->|[:=：]|${VERB.source})`;
const VALUE = /[!#-&(-+\--:<-[\]-_a-{}~]{6,500}/;

function named(name: RegExp, link: string): RegExp {
  return new RegExp(`(?:${name.source})(?=${link}${MARKUP.source}(?:\\n[ \\t]{0,8})?(${VALUE.source}))`, "dgiu");
}

const NAMED_PASSWORD = named(PASSWORD, `(?:${LINK}|'s |[ \\t*>(|]{1,4})`);
const NAMED_AFTER = new RegExp(
  `(?<![^\\s"'\`])(${VALUE.source})["'\`]? (?:is|as) (?:the|my|our|your) (?:\\w{1,20} )?(?:${PASSWORD.source})`,
  "dgiu",
);
/** In quotes, plain words are a password too. */
const QUOTED_PASSWORD = new RegExp(
  `(?:(?<![\\w-])pass(?:word|phrase)(?: (?:for|of|to)(?: [\\w-]{1,20}){1,3})?(?: is(?: now)?:?|:)|(?<![\\w-])--pass(?:word|phrase)|identified by)` +
    ` ["'“]([^"'“”\\n]{6,100})["'”]`,
  "dgi",
);
const SPACED_PHRASE =
  /pass ?phrase(?: (?:for|of|to)(?: [\w-]{1,20}){1,3})?(?: is:?|:) `?((?:[a-z]{3,12} ){3,9}[a-z]{3,12})(?=[.,;`]|$)/dgim;
/** Words that make a sentence of what would be a list of words. */
const JOINING = /\b(?:the|and|for|not|with|from|when|that|you|your|never|only|are|was|must|should|per|via|into)\b/i;
/** Near one of these, a word with a digit and a symbol is a password, however the sentence is built. */
const CUE = new RegExp(
  `${PASSWORD.source}|secret|credential|(?<![a-z])(?:creds|auth|key|token|log ?in|sign in|unlock)(?![a-z])|apikey`,
  "iu",
);
const CUE_REACH = 60;
const WORD_WITH_SYMBOL = /(?<![\w!@#$%^&*?.\/\\-])[A-Za-z\d][\w!@#$%^&*?-]{7,40}(?![\w!@#$%^&*?/-]|\.\w)/g;
const NAMED_KEY = named(KEY, `(?:${LINK}|[ \\t>])`);
const LOGIN_PAIR = named(/log-?in|credentials|creds|pass(?:word)?/, `${LINK}${MARKUP.source}[\\w.@-]{1,60}\`? ?[/:] ?`);
/** A common length for a key, and that of no commit or hash of ours. */
const HEX_KEY = /(?<![\w/.-])(?<!(?:md5|hash|sum|id|etag|digest|commit)(?: is)?\W{1,5})([\da-f]{32})(?![\w/-]|\.\w)/dgi;
const COOKIE = /\bcookie:[^\n]{0,300}/gi;
/** Programs, and the flag after which each takes a password. */
const PASSWORD_FLAGS = [
  ["sshpass|(?:docker|podman|helm registry|az|oc|cf) login|mongo(?:sh|dump|restore)?", "-p"],
  ["redis-cli|valkey-cli", "-a"],
  ["sqlcmd|bcp|mosquitto_[ps]ub|(?:un)?zip", "-P"],
  ["ldap(?:search|add|modify)", "-w"],
  ["7z[ar]?|(?:un)?rar", "-p"],
  ["openssl enc", "-k"],
  ["gh secret set", "(?:-b|--body)(?= )"],
].map(([programs, flag]) => new RegExp(`\\b(?:${programs})(?= )[^\\n|;&]{0,200}? ${flag} ?["']?([^\\s"'\`]+)`, "dg"));

/** Says of itself that it is no real value, or is a count. */
const MADE_UP = /example|dummy|fake|placeholder|changeme|redacted|your[_-]|xxxx|\.\.\.|…|^[\d_,.]{1,5}\W*$/i;
/** Names a secret and is none, as `DB_PASSWORD` and `session_token` do. */
const NAME_OF_ONE = [
  /^\$?[A-Z]{2,}(?:_[A-Z]{2,})+(?:_\d)?$/,
  /^(?:[a-z]+[-_.])*(?:pass|password|token)(?:[-_.][a-z]+)*\)?$/,
];
/** Public by design: a checksum, the id of a request or a call, a public key. */
const PUBLIC = /^(?:sha\d+-|(?:toolu|msg|req|call|session|chatcmpl)[_-]|AAAA[BCE])/;

function isStandIn(value: string): boolean {
  return value.length < 200 && (MADE_UP.test(value) || NAME_OF_ONE.some((name) => name.test(value)));
}

/** Words and numbers make long pieces, as in `parseHttp2Header`. Random text changes its kind of character often. */
function isChoppy(word: string): boolean {
  return (word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0) * 3 > word.length;
}

/** Hexadecimal does not count here: ids, hashes and commits are written in it. */
function looksRandom(run: string): boolean {
  const long = run.split(/[^A-Za-z\d]/).filter((part) => part.length >= 7 && !/^(?:0x|[a-zA-Z])?[\da-f]+$/i.test(part));
  const body = long.join("");
  if (/[a-z]/.test(body) && /[A-Z]/.test(body)) return body.length >= (/\d/.test(body) ? 16 : 24) && isChoppy(body);
  return long.some((part) => part.length >= 24 && (part.match(/\d+/g)?.length ?? 0) >= 3);
}

/** A path, an address, a call, or words and numbers such as `utf8-v2` and `DB_PASSWORD_2`. */
function isOrdinary(value: string): boolean {
  return isPlaceholder(value) || /^(?:[~.]{0,2}\/|\w+:\/\/|--?[a-z])|\.[a-z]{2,5}(?::\d+)?$/.test(value) ||
    (/[-_./]/.test(value) &&
      value.split(/[-_./:@=]/).every((part) => /^(?:[a-z]*|[A-Z]*|[a-z]\d+[a-z])\d{0,4}$/.test(part)));
}

/** Three words or more, joined by one sign, and none of them about passwords: "maple-otter-lantern". */
function isPassphrase(value: string): boolean {
  return /^[A-Za-z][a-z]{2,11}\d{0,4}([-_.+])(?:[A-Za-z][a-z]{2,11}\d{0,4}\1){1,9}[A-Za-z][a-z]{2,11}\d{0,4}!?$/.test(
    value,
  ) &&
    !/pass|secret|hash|config|settings|env|user|\.(?:json|ya?ml|txt|com|org|net)$/i.test(value);
}

/** Letters, a digit and a symbol, as password rules ask for. `node@20`, `repo#12` and `a%20b` are none. */
function meetsPasswordRules(word: string): boolean {
  return /[A-Za-z]{3}/.test(word) && /\d/.test(word) &&
    (/[!$^]/.test(word) ||
      (/^[A-Z][a-z]/.test(word) && /[@#%&]|\d\*$/.test(word) && !/%[\dA-F]{2}|#L?\d+$/.test(word)));
}

function isPassword(value: string): boolean {
  if (isPassphrase(value)) return true;
  return /[a-z]/i.test(value) && /\d|\w[!@#$%^&]/.test(value) && !isOrdinary(value) &&
    !/^(?:argon2|pbkdf2|sha-?\d|base64|oauth2|bcrypt)/i.test(value);
}

function isKey(value: string): boolean {
  return value.length >= 16 && !isOrdinary(value) &&
    ((value.match(/\d+/g)?.length ?? 0) >= 3 || (/^[A-Za-z\d]+$/.test(value) && isChoppy(value)));
}

type Span = [start: number, end: number];

/** `matchAll` copies its pattern, which costs more than searching a short text. */
function matchesOf(text: string, pattern: RegExp): Iterable<RegExpExecArray> {
  return text.search(pattern) < 0 ? [] : text.matchAll(pattern);
}

function valuesOf(text: string, pattern: RegExp, isSecret: (value: string) => boolean): Span[] {
  const spans: Span[] = [];
  for (const match of matchesOf(text, pattern)) {
    const value = match[1]!.replace(/(?<![.:*)\]])[.:*)\]]+$|<\/.*/, "");
    const [start] = match.indices![1]!;
    if (isSecret(value)) spans.push([start, start + value.length]);
  }
  return spans;
}

/** secretlint's own engine is asynchronous, and a write under a lock cannot wait. Its rules need only this much. */
function issuedTokens(text: string): Span[] {
  const spans: Span[] = [];
  const context = { createTranslator: () => () => "", report: ({ range }: { range: Span }) => spans.push(range) };
  for (const rule of USED_RULES) {
    rule.create(context as never, {}).file?.({ content: text } as never);
  }
  return spans;
}

function* spansOf(text: string): Generator<Span> {
  if (MAY_BE_ISSUED.test(text)) yield* issuedTokens(text);
  yield* valuesOf(text, NAMED_PASSWORD, isPassword);
  yield* valuesOf(text, LOGIN_PAIR, isPassword);
  yield* valuesOf(text, NAMED_AFTER, isPassword);
  yield* valuesOf(
    text,
    QUOTED_PASSWORD,
    (value) => !isPlaceholder(value) && !CUE.test(value) && !/^(?:string|required|invalid|incorrect)\b/i.test(value),
  );
  yield* valuesOf(text, SPACED_PHRASE, (value) => !JOINING.test(value));
  for (const { 0: word, index } of matchesOf(text, WORD_WITH_SYMBOL)) {
    const end = index + word.length;
    if (meetsPasswordRules(word) && CUE.test(text.slice(Math.max(0, index - CUE_REACH), end + CUE_REACH))) {
      yield [index, end];
    }
  }
  yield* valuesOf(text, NAMED_KEY, isKey);
  yield* valuesOf(text, HEX_KEY, isKey);
  for (const flag of PASSWORD_FLAGS) yield* valuesOf(text, flag, (value) => !isPlaceholder(value) && value[0] !== "-");
  for (const { 0: header, index } of matchesOf(text, COOKIE)) {
    for (const [start, end] of valuesOf(header, /=([^\s;"'`]+)/dg, isKey)) yield [index + start, index + end];
  }
  for (const { 0: run, index } of matchesOf(text, /[\w+/-]{20,}={0,2}/g)) {
    // The folders that lead to it stay.
    const lead = /^(?:[a-z\d_-]{0,20}\/){0,20}/.exec(run)![0].length;
    if (!PUBLIC.test(run.slice(lead)) && looksRandom(run.slice(lead))) yield [index + lead, index + run.length];
  }
}

/** The text with `[redacted]` for each secret, except those that `stays` accepts. Safe to apply twice. */
export function hideSecrets(text: string, stays: (secret: string) => boolean = () => false): string {
  const hide = (secret: string): string => isStandIn(secret) || stays(secret) ? secret : REDACTED;
  const rest = replaceKnownForms(text, hide);
  let [result, done] = ["", 0];
  for (const [start, end] of [...spansOf(rest)].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    result += rest.slice(done, from) + hide(rest.slice(from, end));
    done = end;
  }
  return result + rest.slice(done);
}

/** For a conversation's words, on their way to a model or a file. What `redact` takes out goes even if it is made up. */
export function redactFully(text: string): string {
  return hideSecrets(redact(text));
}

/** The values that `hideSecrets` would take out. */
export function findSecrets(text: string): string[] {
  const found: string[] = [];
  hideSecrets(text, (secret) => !found.push(secret));
  return found;
}
