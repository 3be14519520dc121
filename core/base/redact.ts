// The quick forms, which a hook can afford. Stored ids and hashes of units and remarks are computed through `redact`,
// so what it takes out must never change: a new form goes into secrets.ts.
// Every pattern is anchored on a literal and cannot start inside a run of its own characters, so the cost is linear.
import { maskPersonal } from "./personal.ts";

export const REDACTED = "[redacted]";

type Hide = (secret: string) => string;

/** Tokens that their issuer's prefix gives away. */
const PREFIXED = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/, // Anthropic, OpenAI, OpenRouter
  /sk-[A-Za-z0-9]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}/, // Stripe
  /gh[pousr]_\w{20,}|github_pat_\w{20,}/,
  /glpat-[\w-]{20,}/,
  /x(?:ox[a-z]|app)-[\w-]{10,}/, // Slack
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /AIza[\w-]{35}|ya29\.[\w-]{20,}/, // Google
  /(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/, // SendGrid
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/, // JSON Web Token
];
const TOKEN = new RegExp(`(?<![\\w-])(?:${PREFIXED.map(({ source }) => source).join("|")})`, "g");

const KEY_HEADER = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_FOOTER = /-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)([^\s/]+)(?=@)/g;
const WEBHOOK = /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{16,}/g;
const CREDENTIALS = /\b((?:Bearer|Authorization["']?: {0,4}["']?(?:Basic|Token)) {1,4})([\w.~+/=-]{8,})/gi;
/** A password that only its program's flag gives away: `curl -u bob:PASSWORD` and `mysql -pPASSWORD`. */
const CURL_USER = /(\bcurl [^\n|;&]{0,200}?(?<= )(?:-u ?|--user[ =])["']?[^\s:"']{0,100}:)([^\s"']+)/g;
const MYSQL_PASSWORD = /(\b(?:mysql|mariadb)[a-z-]{0,6} [^\n|;&]{0,200}?(?<= )-p["']?)([^\s"']+)/g;
const FLAG_VALUE = /(--(?:[a-z]{1,20}-)?(?:token|secret|key) )([\w+=-]{8,})(?![\w+=./-])/g;

const SECRET_NAME = /pass(?:word|wd|phrase)|[_-]pass|secret|token|(?:api|access|secret|private|account)[_-]?key/;
const SEPARATOR = /\\?["']?[ \t]{0,4}(?::=|=>|[:=])[ \t]{0,4}|[ \t](?:is[ \t])?/;
const VALUE = /"[^"\n]{1,500}"|'[^'\n]{1,500}'|(?:\\?["'])?[^\s"'`,;&\\]{1,500}/;
const ASSIGNMENT = new RegExp(`(?:${SECRET_NAME.source})(?=(${SEPARATOR.source})(${VALUE.source}))`, "gi");

/** A key that was cut short has no footer, and then its body is the long base64 words that follow the header. */
function redactPrivateKeys(text: string, hide: Hide): string {
  if (!KEY_HEADER.test(text)) return text;
  const [head, ...keys] = text.split(KEY_HEADER);
  const headers = text.match(new RegExp(KEY_HEADER, "g"));
  return head + keys.map((key, at) => {
    const footer = KEY_FOOTER.exec(key);
    const end = footer ? footer.index + footer[0].length : /^(?:(?:\s|\\n)*[\w+/=]{16,})*/.exec(key)![0].length;
    return hide(headers![at] + key.slice(0, end)) + key.slice(end);
  }).join("");
}

/** `$TOKEN`, `<your key>`, `process.env.KEY` and `readKey()` name a secret without giving it away. */
export function isPlaceholder(value: string): boolean {
  return /^(?:\$[{(]|\$[A-Z_]+$|[<{[=]|\*+$|(?:process|os|Deno|import\.meta)\.env|[A-Za-z_.]+[([])/.test(value);
}

/** Tells `token: 9f8a7b6c5d` from `token: expired` and `token 4096`. */
function looksRandom(value: string): boolean {
  return value.length >= 8 && /\d/.test(value) && /[A-Za-z]/.test(value);
}

function isSecretValue(name: string, separator: string, quoted: boolean, value: string): boolean {
  if (isPlaceholder(value) || /^(?:true|false|null|none|undefined)$/i.test(value)) return false;
  if (!/[:=]/.test(separator)) return looksRandom(value) && (/^pass/i.test(name) || /^[\w+/=]{20,}\.?$/.test(value));
  if (quoted || separator === "=") return value.length >= 4;
  return looksRandom(value) || (/^pass/i.test(name) && /\d/.test(value));
}

function redactAssignments(text: string, hide: Hide): string {
  if (text.search(ASSIGNMENT) < 0) return text;
  let result = "";
  let done = 0;
  for (const { 0: name, 1: separator = "", 2: raw = "", index } of text.matchAll(ASSIGNMENT)) {
    const quote = /^\\?["']/.exec(raw)?.[0] ?? "";
    const value = raw.slice(quote.length, quote && raw.endsWith(quote) ? -quote.length : undefined);
    if (index < done || !isSecretValue(name, separator, quote !== "", value)) continue;
    const start = index + name.length + separator.length + quote.length;
    // The pattern looks only so far ahead, and a bare value may go on.
    const rest = /[^\s"'`,;&\\]*/y;
    rest.lastIndex = start + value.length;
    rest.exec(text);
    result += text.slice(done, start) + hide(text.slice(start, rest.lastIndex));
    done = rest.lastIndex;
  }
  return result + text.slice(done);
}

/** Puts what `hide` returns in place of each secret. */
export function replaceKnownForms(text: string, hide: Hide): string {
  const hidePassword = (whole: string, lead: string, value: string): string =>
    isPlaceholder(value) ? whole : lead + hide(value);
  return redactAssignments(
    redactPrivateKeys(text, hide)
      .replace(TOKEN, (token) => hide(token))
      .replace(WEBHOOK, (whole, lead) => lead + hide(whole.slice(lead.length)))
      .replace(URL_PASSWORD, hidePassword)
      .replace(CURL_USER, hidePassword)
      .replace(MYSQL_PASSWORD, hidePassword)
      .replace(FLAG_VALUE, (whole, lead, value) => looksRandom(value) ? lead + hide(value) : whole)
      .replace(CREDENTIALS, (whole, lead, value) => /^[A-Za-z][a-z-]*\.?$/.test(value) ? whole : lead + hide(value)),
    hide,
  );
}

/** With `personal`, it also takes out e-mail addresses and phone, card and social security numbers. */
export function redact(text: string, options: { personal: boolean }): string;
/** Replaces keys, tokens and passwords with `[redacted]`, and leaves the words around them. Safe to apply twice. */
export function redact(text: string): string;
export function redact(text: string, { personal = false }: { personal?: boolean } = {}): string {
  const clean = replaceKnownForms(text, () => REDACTED);
  return personal ? maskPersonal(clean, REDACTED) : clean;
}
