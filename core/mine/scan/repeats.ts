// Whether a prompt says again what an earlier one said, told without keeping the words of either.
import { wordSet } from "../../base/prose/words.ts";

/** Japanese and Chinese have no spaces, so each ideograph stands for a word. */
const WORD = /[\u4e00-\u9fff]|[\u30a1-\u30fc]{2,}|[\uac00-\ud7a3]{2,}|(?:(?![\u3040-\u9fff])[\p{L}\p{N}]){3,}/gu;
const COMMON = wordSet(`
  the and for that this with you your are was have has from into can please again said told then them its our all
  der die das und ist den dem ein eine mit von bitte nochmal les des une est que pour dans avec sur encore
`);
const FEWEST_WORDS = 4;
const MOST_WORDS = 48;

function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash >>> 12;
}

/** Stands for a prompt's content words, sorted. It is empty when they are too few to tell a repeat by. */
export function fingerprintOf(text: string): number[] {
  const words = text.toLowerCase().match(WORD)?.filter((word) => !COMMON.has(word));
  const hashes = [...new Set(words?.map(hashOf))].sort((a, b) => a - b);
  return hashes.length < FEWEST_WORDS ? [] : hashes.slice(0, MOST_WORDS);
}

/** Whether at least half of all the words of two prompts are in both. */
export function areAlike(a: readonly number[], b: readonly number[]): boolean {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const order = a[i]! - b[j]!;
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return shared > 0 && 2 * shared >= a.length + b.length - shared;
}
