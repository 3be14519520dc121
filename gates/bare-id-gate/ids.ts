import type { Matcher } from "../../core/base/linear_pattern.ts";
import { replaceCodeSpans, replaceQuotations, withoutBlockQuotes, withoutFences } from "../../core/base/prose/clean.ts";
import { isListItem } from "../../core/base/prose/sentences.ts";
import { type Words, wordSet } from "../../core/base/prose/words.ts";
import { isRecordKey, KINDS_OF_THING } from "./terms.ts";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const KEY = /^([A-Za-z][A-Za-z\d_]{1,40})-(\d{1,12})$/;
/** Hex by accident: an algorithm, a number with an exponent, a binary literal, a Windows status code. */
const NOT_A_SHA = /^(?:[Ee][Dd]25519|\d{1,2}[Ee]\d+|0b[01]+|[A-F]\d+)$/;
/** A made-up sample walks through the alphabet. */
const SAMPLE = /^(?:abcd?12|ab12cd|def[45]|a\db\dc\d|b\dc\dd\d|c\dd\de\d|d\de\df\d)/i;
/** A mark, a URL, a run of what can make up an id, a path or a file name, or a word of another script. */
const TOKEN =
  /[()|\u2013\u2014]|\b[a-z]{2,10}:\/\/[^\s)]+|[\w\u00c0-\u024f#@$%=+~^:./\\-]+|[\u0370-\u1fff\u3040-\ud7ff]{1,6}/g;
/** Stands for a quotation or a code span of several words, such as a commit's subject. */
const PHRASE = "QUOTED_PHRASE";
/** What may stand between an id and the subject that follows it. */
const JOINER = /^(?:[:(\u2013\u2014=]|--?)$/;
/** The rest of a line that leaves the subject to the next one. */
const LEAD_IN = /^(?::|[^.]*(?:message|subject|title|includes|contains) ?:)$/;
/** After these a hex string is a value, which has no subject. */
const VALUE =
  /=|_[a-z]{1,30}:|\b(?:checksums?|md5|sha-?(?:1|256)|digests?|(?<!commit )(?:hash(?:es)?|ids?)|uuids?|examples?|e\.g|values?)\b/i;

/** Words that do not say what an id stands for. */
const NAMES_NOTHING = wordSet(`the this that these those and but for with from also see then plus its was are has
  commit commits sha hash ticket tickets issue issues uuid ids key ref
  les des une cet cette ces dans avec pour voir puis`);

type IsId = (token: string) => boolean;

function isSha(token: string): boolean {
  const hex = /^(?:[\da-f]{7,40}|[\dA-F]{7,40})$/.test(token) && (token.length <= 12 || token.length === 40);
  return hex && /\d/.test(token) && /\D/.test(token) && !NOT_A_SHA.test(token) && !SAMPLE.test(token);
}

function isKnownId(token: string): boolean {
  const [, prefix, digits = ""] = KEY.exec(token) ?? [];
  return prefix ? isRecordKey(prefix, digits) : isSha(token) || UUID.test(token);
}

/** The prose, in which a code span or a quotation stays only when it is one token. */
function visibleText(message: string): string {
  const alone = (content: string): string => /\s/.test(content.trim()) ? ` ${PHRASE} ` : ` ${content} `;
  const prose = replaceQuotations(replaceCodeSpans(withoutBlockQuotes(withoutFences(message)), alone), alone);
  return prose.replace(/\]\([^()\s]*\)/g, "]").replaceAll("（", "(").replaceAll("）", ")").replaceAll("：", " : ");
}

/** Without emphasis, closing punctuation and git's `~1` or `^`. */
function trimmed(token: string): string {
  return token.length > 200 ? "" : token.replace(/^[_~.:]+|(?:[~^]\d{1,3})?[_~^.:]*$/g, "");
}

/** A token is one id, or a range or a pair of them (`a..b`, `a/b`), which count as its first. */
function idOf(token: string, isId: IsId): string | null {
  const parts = token.split(/\.{2,3}|\//).map(trimmed).filter(Boolean);
  if (token.includes("/")) return parts.length > 1 && parts.every(isId) ? parts[0]! : isId(token) ? token : null;
  return parts.find(isId) ?? null;
}

function isName(token: string): boolean {
  return /[a-zÀ-ÿ]{3}|[\u0370-\u1fff\u3040-\ud7ff]{2}/i.test(token) && !NAMES_NOTHING.has(trimmed(token).toLowerCase());
}

/** Whether these tokens open with a subject: two words or a quoted phrase, before the sentence or the cell ends. */
function isSubject(tokens: Words, isId: IsId): boolean {
  let words = 0;
  for (const token of tokens) {
    if (token === "|" || token === ")" || idOf(token, isId)) break;
    words += token === PHRASE || /\w[./]\w/.test(token) ? 2 : Number(isName(token));
    if (token.endsWith(".")) break;
  }
  return words >= 2;
}

/** `3fa9c01: fix the redirect`, the same with a dash, a parenthesis or a quotation, and a line of `git log`. */
function isNamedAfter(line: string, tokens: Words, at: number, isId: IsId): boolean {
  const [id = "", ...after] = tokens.slice(at, at + 12);
  const next = after[0] ?? "";
  if (after.length < 11 && LEAD_IN.test(after.join(" ") || id.at(-1)!)) return true;
  const isLogLine = at === 1 && isListItem(line) && !/^(?:is|was|has|and|est)$/.test(next);
  const joined = id.endsWith(":") || JOINER.test(next) || next === PHRASE ||
    /^[a-z]+:$/.test(next) && !id.endsWith(".");
  // `Commit 3fa9c01 removes the retry`, `PAY-231 is the rounding fix`.
  const isTold = /^commit$/i.test(tokens[at - 1] ?? "") && /^[a-z]{2,}(?:[^a]s|ed)$/.test(next) ||
    /^is (?:the|an?) (?!one )/.test(after.join(" "));
  return isTold ? isSubject(after.slice(1), isId) : (joined || isLogLine) && isSubject(after, isId);
}

function idsOfLine(line: string, isId: IsId): { id: string; named: boolean }[] {
  const ids = [];
  let depth = 0;
  let hasName = false;
  let isSpent = false;
  const tokens = line.match(TOKEN) ?? [];
  const isNamedRow = tokens[0] === "|" &&
    tokens.some((token, at) => token === "|" && isSubject(tokens.slice(at + 1, at + 12), isId));
  for (const [at, token] of tokens.entries()) {
    const isTerm = KEY.test(token) && KINDS_OF_THING.has(trimmed(tokens[at + 1] ?? ""));
    const id = isTerm ? null : idOf(token, isId);
    if (id) {
      const isValue = (): boolean => !KEY.test(id) && VALUE.test(tokens.slice(Math.max(0, at - 6), at + 2).join(" "));
      const named = (depth > 0 && hasName) || isNamedRow || isValue() || isNamedAfter(line, tokens, at, isId);
      ids.push({ id, named });
    }
    depth = Math.max(0, depth + Number(token === "(") - Number(token === ")"));
    // One change may span the shas of a parenthesis, but each key is a thing of its own.
    isSpent ||= id !== null;
    if (isSpent && (depth === 0 || KEY.test(id ?? ""))) hasName = isSpent = false;
    else hasName ||= !id && isName(token);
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

/** The ids that the message nowhere explains, each once. `isExtra` matches further families. */
export function bareIds(message: string, isExtra: Matcher): string[] {
  const text = visibleText(message);
  const isId = (token: string): boolean => (/\d/.test(token) && isKnownId(token)) || Boolean(token && isExtra(token));
  const ids = text.split("\n").flatMap((line) => idsOfLine(line, isId));
  const explained = new Set(ids.filter(({ named }) => named).map(({ id }) => id));
  const bare = [...new Set(ids.map(({ id }) => id))].filter((id) => !explained.has(id));
  if (bare.length === 0) return [];
  const own = ownLabels(text);
  return bare.filter((id) => !own.has(unpadded(id)));
}

const ASKS_FOR_ID =
  /\b(?:what|which|give|show|tell|list|quel|quelle|donne)\b[^.?!\n]{0,40}\b(?:ids?|hash(?:es)?|shas?|uuids?|identifiant)\b/i;

/** An answer that comes back to a hex id this often is about it, as when it traces a session through a log. */
const TRACED = 3;

/**
 * Without the ids that the user asked for, the keys that they typed and so know, and the hex ids of a message that
 * traces one. A sha is pasted, not known, so in the prompt it counts only as one mention.
 */
export function unknownTo(prompts: readonly string[], ids: readonly string[], message: string): string[] {
  const prompt = prompts.join("\n").toLowerCase();
  if (ASKS_FOR_ID.test(prompt)) return [];
  const mentions = Map.groupBy(visibleText(message).match(TOKEN) ?? [], trimmed);
  const isGiven = (id: string): boolean => prompt.includes(id.toLowerCase());
  const traces = ids.some((id) => !KEY.test(id) && (mentions.get(id)?.length ?? 0) + Number(isGiven(id)) >= TRACED);
  return ids.filter((id) => KEY.test(id) ? !isGiven(id) : !traces);
}
