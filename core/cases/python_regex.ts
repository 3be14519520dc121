// Python's `re` spelling, rewritten for JavaScript's Unicode mode. Spellings that only JavaScript has pass through.
import { messageOf, Refusal } from "../base/errors.ts";

/** The arguments of `new RegExp`. */
export interface Pattern {
  source: string;
  flags: string;
}

/** What matches at the start and at the end of the text. */
export interface Edges {
  start: string;
  end: string;
}

const MAX_PATTERN_LENGTH = 20_000;
/** Each takes about a millisecond to compile, so that a pattern with thousands would look like a runaway. */
const MAX_LETTER_CLASSES = 600;

const ESCAPE = String
  .raw`\\(?:[pPuN]\{[^{}]*\}|x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8}|0[0-7]{0,2}|[0-3][0-7]{2}|\d\d?|k<\w+>|c[A-Z]|.)`;
const CLASS_MEMBER = new RegExp(`${ESCAPE}|.`, "gsu");
const TOKEN = new RegExp(
  [
    ESCAPE,
    // JavaScript's "any character". In Python that bracket would be the first member of a longer class.
    String.raw`\[\^\](?=[*+?{]|[^\]]*$)`,
    String.raw`\[(?:\^|(?!\^))(?:\\.|[^\\])(?:\\.|[^\\\]])*\]`,
    String.raw`\(\?(?:#[^)]*\)|P=\w+\)|P?<\w+>|<?[=!]|[a-zA-Z]*(?:-[a-z]+)?[:)]|.)`,
    String.raw`(?:[*+?]|\{(?:\d+|\d*,\d*)\})[?+]?`,
    ".",
  ].join("|"),
  "suy",
);

function unsupported(what: string): never {
  throw new Refusal(`${what} has no JavaScript form. Write the pattern without it`);
}

function wordMembers(mode: string): string {
  return mode.includes("a") ? "\\w" : "\\p{L}\\p{N}_";
}

function literal(character: string, inClass: boolean): string {
  return (inClass ? /[\\\][^-]/ : /[\\^$.*+?()[\]{}|]/).test(character) ? `\\${character}` : character;
}

/** An escape that means the same inside and outside a class. */
function commonEscape(token: string, mode: string, inClass: boolean): string {
  const body = token.slice(1);
  if (body.startsWith("N{")) unsupported(`the named character ${token}`);
  if (/^U./.test(body)) return `\\u{${parseInt(body.slice(1), 16).toString(16)}}`;
  if (/^(?:0|[0-7]{3})/.test(body) || (inClass && /^[0-7]+$/.test(body))) {
    return `\\u{${parseInt(body, 8).toString(16)}}`;
  }
  if (body === "a") return "\\x07";
  if (/^[dD]$/.test(body) && !mode.includes("a")) return body === "d" ? "\\p{Nd}" : "\\P{Nd}";
  return /^[A-Za-z0-9]/.test(body) ? token : literal(body, inClass);
}

function characterClass(token: string, mode: string): string {
  if (token === "[^]") return token;
  const negated = token[1] === "^";
  const members = token.slice(negated ? 2 : 1, -1).match(CLASS_MEMBER)!;
  const isSet = (member: string = "\\w"): boolean => /^\\[dDsSwWpP]/.test(member);
  const one = (member: string): string => {
    if (member === "\\w") return wordMembers(mode);
    if (member === "\\W") return "";
    return member.length > 1 && member[0] === "\\" ? commonEscape(member, mode, true) : literal(member, true);
  };
  let inner = "";
  for (let at = 0; at < members.length; at++) {
    inner += one(members[at]!);
    if (members[at + 1] !== "-" || isSet(members[at]) || isSet(members[at + 2])) continue;
    inner += `-${one(members[at += 2]!)}`;
  }
  if (!members.includes("\\W")) return `[${negated ? "^" : ""}${inner}]`;
  // A class cannot hold the complement of several properties.
  return `(?:(?${negated ? "!" : "="}[${inner}]|[^${wordMembers(mode)}])[^])`;
}

/** `\b`. Beside a letter that must be there, only the other side needs a test, which is shorter and quicker. */
function boundary(word: string, before: string, after: string): string {
  if (/^(?:[A-Za-z0-9]|\\[wd])(?![*?{])/.test(after)) return `(?<!${word})`;
  if (/^(?:[A-Za-z0-9]|\\[wd])$/.test(before)) return `(?!${word})`;
  return `(?:(?<!${word})(?=${word})|(?<=${word})(?!${word}))`;
}

function atom(token: string, mode: string, { start, end }: Edges): string {
  const word = `[${wordMembers(mode)}]`;
  const other = `[^${wordMembers(mode)}]`;
  const spellings: Record<string, string> = {
    ".": mode.includes("s") ? "[^]" : "[^\\n]",
    "^": mode.includes("m") ? `(?<=${start}|\\n)` : start,
    "$": mode.includes("m") ? `(?=\\n|${end})` : `(?=\\n?${end})`,
    "\\A": start,
    "\\Z": end,
    "\\z": end,
    "\\w": word,
    "\\W": other,
    "\\B": `(?:(?<=${word})(?=${word})|(?<=^|${other})(?=${other}|$))`,
    "{": "\\{",
    "}": "\\}",
    "]": "\\]",
  };
  if (Object.hasOwn(spellings, token)) return spellings[token]!;
  if (token === "[") throw new Refusal("a [ is not closed");
  if (token.startsWith("[")) return characterClass(token, mode);
  // The group keeps a digit that follows out of the reference's number.
  if (/^\\[1-9]\d?$/.test(token)) return `(?:${token})`;
  if (token.length > 1 && token.startsWith("\\")) return commonEscape(token, mode, false);
  if (/^[*+?{].*\+$/.test(token)) unsupported(`the possessive repeat ${token}`);
  if (token === "(?>") unsupported("the atomic group (?>");
  if (token === "(?(") unsupported("the conditional group (?(");
  return token.replace(/^\{,/, "{0,").replace(/^\(\?P</, "(?<").replace(/^\(\?P=(\w+)\)/, "\\k<$1>");
}

function rewrite(pattern: string, flags: string, edges: Edges): Pattern {
  /** The flag letters in force in each open group. */
  const modes = [flags.replace(/[^ims]/g, "")];
  let source = "";
  let previous = "";
  for (let at = 0; at < pattern.length;) {
    const mode = modes.at(-1)!;
    const verbose = mode.includes("x");
    if (verbose && /[ \t-\r#]/.test(pattern[at]!)) {
      at = pattern[at] === "#" ? pattern.indexOf("\n", at) + 1 || pattern.length : at + 1;
      continue;
    }
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(pattern)![0];
    at += token.length;
    const [, on = "", off = "", ending] = /^\(\?([aimsux]*)(?:-([imsx]+))?([:)])$/.exec(token) ?? [];
    const next = [...new Set(mode + on)].filter((letter) => !off.includes(letter)).join("");
    if (token.startsWith("(?#")) continue;
    if (ending === ")") {
      if (source !== "") throw new Refusal(`${token} must be at the start of the pattern`);
      modes[0] = next;
    } else if (ending === ":") {
      if (next.includes("i") !== mode.includes("i")) unsupported(`a change of letter case in one group, ${token}...),`);
      modes.push(next);
      source += "(?:";
    } else if (token === "\\b") {
      source += boundary(`[${wordMembers(mode)}]`, previous, verbose ? "" : pattern.slice(at, at + 3));
    } else {
      if (token.startsWith("(") && !token.endsWith(")")) modes.push(mode);
      if (token === ")" && modes.length > 1) modes.pop();
      source += atom(token, mode, edges);
    }
    previous = token;
  }
  return { source, flags: modes[0]!.includes("i") ? "iu" : "u" };
}

/** Why JavaScript cannot compile the pattern, or null. Compiling runs nothing, so it cannot run away. */
export function syntaxFault({ source, flags }: Pattern): string | null {
  try {
    new RegExp(source, flags);
    return null;
  } catch (error) {
    return messageOf(error).split(": ").at(-1)!.toLowerCase();
  }
}

/**
 * The JavaScript pattern that matches what Python's would. Of `flags`, the letters `i`, `m` and `s` count. Throws a
 * `Refusal` that names what is malformed or cannot be expressed.
 */
export function translatePattern(pattern: string, flags: string, edges: Edges = { start: "^", end: "$" }): Pattern {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new Refusal(`it is over ${MAX_PATTERN_LENGTH} characters long`);
  const translated = rewrite(pattern, flags, edges);
  if (translated.source.split("\\p{L}").length - 1 > MAX_LETTER_CLASSES) {
    throw new Refusal("it has hundreds of \\b or \\w. Write a list of words as \\b(?:one|two)\\b");
  }
  const fault = syntaxFault(translated);
  if (fault !== null) throw new Refusal(fault);
  return translated;
}
