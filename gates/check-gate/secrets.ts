// `redact` hides whatever might be a secret. A refusal needs more: the hidden word must also look like a real one.
import { oddWords } from "./concerns.ts";

const MADE_UP = /example|sample|dummy|fake|test|your|changeme|placeholder|redacted|xxxx|123456|abcdef|000000/i;
/** A public address on a chain, and the payload of the token that every JWT tutorial shows. */
const PUBLIC = /^0x|\.eyJzdWIiOiIxMjM0NTY3ODkw/;

/** Random text keeps changing between digits, capitals and small letters. A name does so once a word. */
function looksRandom(word: string): boolean {
  const changes = word.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  return /\d/.test(word) && changes >= word.length / 4;
}

/** The secrets in a text. In a sample, such as a test, only a token that its issuer's prefix gives away counts. */
export async function secretsIn(text: string, isSample: boolean): Promise<string[]> {
  const candidates = [...new Set(oddWords(text))].filter((word) =>
    !MADE_UP.test(word) && !PUBLIC.test(word) && new Set(word).size >= 10
  );
  if (candidates.length === 0) return [];
  const { redact } = await import("../../core/base/redact.ts");
  const kept = new Set(oddWords(redact(text)));
  return candidates.filter((word) => {
    if (kept.has(word)) return false;
    const isIssued = redact(word) !== word && !word.startsWith("eyJ");
    return isIssued || (!isSample && looksRandom(word));
  });
}
