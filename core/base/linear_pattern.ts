// Users' patterns in hooks. They run on a linear-time engine, so that none can hang a tool call.
import { messageOf, Refusal } from "./errors.ts";
import { excerpt } from "./text.ts";

interface PatternOptions {
  /** Ignores letter case, literal white space and `#` comments. */
  verbose?: boolean;
  ignoreCase?: boolean;
}

/** The first text that any of the patterns matches, or null. */
export type Matcher = (text: string) => string | null;

/** Python's `\w` and `\d` know every script, and the engine's only ASCII. */
const IN_CLASS: Record<string, string> = { "\\w": "\\pL\\pN_", "\\d": "\\p{Nd}" };
const OUTSIDE: Record<string, string> = { "\\w": "[\\pL\\pN_]", "\\W": "[^\\pL\\pN_]", "\\d": "\\p{Nd}", "\\Z": "\\z" };

/** An escape, a class, a comment, an open count, or any one character. */
const TOKEN = /\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}|\\[^]|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\(\?#[^)]*\)|\{,\d+\}|[^]/g;

function translateEscape(escape: string, table: Record<string, string>): string {
  if (/^\\[uU]./.test(escape)) return `\\x{${escape.slice(2)}}`;
  return table[escape] ?? (/^\\[^!-~]/.test(escape) ? escape.slice(1) : escape);
}

/** As a literal, its Unicode class would be looked up whenever this file is parsed. */
const LETTER = "^\\p{L}$";

/**
 * The engine's `\b` sees no boundary beside an accented letter. Beside one that is written out, any character that is
 * not a letter stands in for it.
 */
function boundary(before: string | undefined, after: string | undefined): string {
  const accented = (token: string = ""): boolean => token > "\x7f" && new RegExp(LETTER, "u").test(token);
  return accented(after) ? "(?:^|[^\\pL\\pN_])" : accented(before) ? "(?:$|[^\\pL\\pN_])" : "\\b";
}

/** From Python's spelling to the engine's. */
function translate(pattern: string, verbose: boolean): string {
  const [leading = "", flags = ""] = /^\(\?([aimsux]+)\)/.exec(pattern) ?? [];
  const spaced = verbose || flags.includes("x");
  let inComment = false;
  const tokens = (pattern.slice(leading.length).match(TOKEN) ?? []).filter((token) => {
    if (spaced) inComment = token === "#" || (inComment && !token.includes("\n"));
    return !inComment && !token.startsWith("(?#") && !(spaced && token.trim() === "");
  });
  const body = tokens.map((token, at) => {
    if (token === "\\b") return boundary(tokens[at - 1], tokens[at + 1]);
    if (token.startsWith("\\")) return translateEscape(token, OUTSIDE);
    if (token.startsWith("{,")) return `{0${token.slice(1)}`;
    return token.replace(/\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}|\\[^]/g, (escape) => translateEscape(escape, IN_CLASS));
  }).join("");
  const kept = flags.replace(/[aux]/g, "");
  return kept ? `(?${kept})${body}` : body;
}

async function compile(pattern: string, { verbose = false, ignoreCase = verbose }: PatternOptions): Promise<Matcher> {
  // The engine takes 20 ms to load, and plain words need none.
  if (!/[\\^$.*+?()[\]{}|]/.test(pattern) && !(verbose && /[\s#]/.test(pattern))) {
    const plain = new RegExp(pattern, ignoreCase ? "i" : "");
    return (text) => plain.exec(text)?.[0] ?? null;
  }
  const { RE2JS } = await import("re2js");
  try {
    const compiled = RE2JS.compile(translate(pattern, verbose), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    return (text) => {
      const matcher = compiled.matcher(text);
      return matcher.find() ? matcher.group() : null;
    };
  } catch (error) {
    const slow = /\(\?<?[=!]|\(\?P=|\\[1-9]/.test(pattern);
    const cause = slow
      ? "a hook's pattern cannot look around or refer back, which can take for ever"
      : messageOf(error);
    throw new Refusal(`the pattern ${excerpt(pattern, 60)} cannot be used: ${cause}`);
  }
}

/** Patterns in Python's spelling. Refuses one that does not compile. */
export async function compilePatterns(patterns: readonly string[], options: PatternOptions = {}): Promise<Matcher> {
  const matchers = await Promise.all(patterns.map((pattern) => compile(pattern, options)));
  return (text) => matchers.reduce((found: string | null, matcher) => found ?? matcher(text), null);
}
