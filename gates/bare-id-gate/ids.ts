import type { Matcher } from "../../core/base/linear_pattern.ts";
import { replaceCodeSpans, replaceQuotations, withoutBlockQuotes, withoutFences } from "../../core/base/prose/clean.ts";
import { wordSet } from "../../core/base/prose/words.ts";
import { isRecordKey, KINDS_OF_THING } from "./terms.ts";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const KEY = /^([A-Za-z][A-Za-z\d_]{1,40})-(\d{1,12})$/;
/** Hex by accident: an algorithm, a number with an exponent, a binary literal, a Windows status code. */
const NOT_A_SHA = /^(?:[Ee][Dd]25519|\d{1,2}[Ee]\d+|0b[01]+|[A-F]\d+)$/;
/** A parenthesis, a URL, or a run of what can make up an id, a path or a file name. */
const TOKEN = /[()]|\b[a-z]{2,10}:\/\/[^\s)]+|[\w\u00c0-\u024f#@$%=+~^:./\\-]+/g;

/** Words that do not say what an id stands for. */
const NAMES_NOTHING = wordSet(`the this that these those and but for with from also see then plus its was are has
  commit commits sha hash ticket tickets issue issues uuid ids key ref
  les des une cet cette ces dans avec pour voir puis`);

function isSha(token: string): boolean {
  const hex = /^(?:[\da-f]{7,40}|[\dA-F]{7,40})$/.test(token);
  return hex && /\d/.test(token) && /\D/.test(token) && !NOT_A_SHA.test(token);
}

function isKnownId(token: string): boolean {
  const [, prefix, digits = ""] = KEY.exec(token) ?? [];
  return prefix ? isRecordKey(prefix, digits) : isSha(token) || UUID.test(token);
}

/** The prose, in which a code span or a quotation stays only when it is one token. */
function visibleText(message: string): string {
  const alone = (content: string): string => /\s/.test(content.trim()) ? " " : ` ${content} `;
  const prose = replaceQuotations(replaceCodeSpans(withoutBlockQuotes(withoutFences(message)), alone), alone);
  return prose.replace(/\]\([^()\s]*\)/g, "]");
}

/** Without emphasis, closing punctuation and git's `~1` or `^`. */
function trimmed(token: string): string {
  return token.length > 200 ? "" : token.replace(/^[_~.:]+|(?:[~^]\d{1,3})?[_~^.:]*$/g, "");
}

/** A token is one id, or a range or a pair of them (`a..b`, `a/b`), which count as its first. */
function idOf(token: string, isId: (token: string) => boolean): string | null {
  const parts = token.split(/\.{2,3}|\//).map(trimmed).filter(Boolean);
  if (token.includes("/")) return parts.length > 1 && parts.every(isId) ? parts[0]! : isId(token) ? token : null;
  return parts.find(isId) ?? null;
}

function idsOfLine(line: string, isId: (token: string) => boolean): { id: string; named: boolean }[] {
  const ids = [];
  let depth = 0;
  let hasName = false;
  const tokens = line.match(TOKEN) ?? [];
  for (const [at, token] of tokens.entries()) {
    const isTerm = KEY.test(token) && KINDS_OF_THING.has(trimmed(tokens[at + 1] ?? ""));
    const id = isTerm ? null : idOf(token, isId);
    if (id) ids.push({ id, named: depth > 0 && hasName });
    depth = Math.max(0, depth + Number(token === "(") - Number(token === ")"));
    hasName = !id && (hasName || (/[a-zÀ-ÿ]{3}/i.test(token) && !NAMES_NOTHING.has(trimmed(token).toLowerCase())));
  }
  return ids;
}

/** The labels that the message numbers itself, such as `OPT-01` and `OPT-02`: an unbroken run from 1. */
function ownLabels(text: string): Set<string> {
  const present = new Set((text.match(TOKEN) ?? []).map((token) => unpadded(trimmed(token))));
  const own = new Set<string>();
  for (const prefix of [...present].filter((token) => token.endsWith("-1")).map((first) => first.slice(0, -1))) {
    for (let number = 1; present.has(prefix + number); number++) own.add(prefix + number);
  }
  return own;
}

function unpadded(key: string): string {
  return key.replace(/-0+(?=\d+$)/, "-");
}

/** The ids that the message gives without a name, each once. `isExtra` matches further families. */
export function bareIds(message: string, isExtra: Matcher): string[] {
  const text = visibleText(message);
  const isId = (token: string): boolean => (/\d/.test(token) && isKnownId(token)) || Boolean(token && isExtra(token));
  const bare = text.split("\n").flatMap((line) => idsOfLine(line, isId)).filter(({ named }) => !named);
  if (bare.length === 0) return [];
  const own = ownLabels(text);
  return [...new Set(bare.map(({ id }) => id))].filter((id) => !own.has(unpadded(id)));
}
