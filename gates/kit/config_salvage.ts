// Reads what the user meant to protect out of a config file that has a mistake in it.
import { levenshteinDistance } from "@std/text/levenshtein-distance";

/** A comment, a closing bracket, or a string or bare word with the colon that makes it a key. */
const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|[\]}]|(?:"((?:[^"\\\n]|\\.)*)"?|'([^'\n]*)'?|([\w-]+))([ \t]*[:=])?/g;

function isSpellingOf(key: string, word: string): boolean {
  return Math.abs(word.length - key.length) <= 2 && levenshteinDistance(word.toLowerCase(), key) <= 2;
}

/** The strings that follow the key, or a near miss of it, in any section of a text that need not be JSON. */
export function listedUnder(key: string, text: string): string[] {
  const found: string[] = [];
  let open = false;
  for (const [token, double, single, bare, colon] of text.matchAll(TOKEN)) {
    const quoted = double ?? single;
    if (isSpellingOf(key, quoted ?? bare ?? "")) open = true;
    else if (colon || token === "]" || token === "}") open = false;
    else if (open && quoted) found.push(quoted.replace(/\\(["\\/])/g, "$1"));
  }
  return found;
}
