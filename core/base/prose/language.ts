import { wordSet } from "./words.ts";

/** A word, or a run of text in another script than the Latin one. */
const WORD = /[a-zß-ɏ\u1e00-\u1eff]+|[\u0400-\u1cff\u3040-\ud7ff]+|[\u0370-\u03ff]{2,}/g;
const OWN = wordSet(`the and to of it you your is with for that this then will
  le les et est du pour dans avec vous je une pas puis`);
/** Common in Spanish, Portuguese, Italian, German or Dutch, and no words of English or French. */
const OTHER = wordSet(`el los las del para por una con como luego está o uma não em depois você seu sua ao
  di che della gli poi und der das ist nicht mit für ein eine auf zu wird het een voor`);

/** Whether a sentence is English or French, and does not merely borrow a word such as `push` or `rebuild`. */
export function isEnglishOrFrench(sentence: string): boolean {
  const words = sentence.toLowerCase().match(WORD) ?? [];
  const foreign = words.filter((word) => OTHER.has(word) || /[\u0370-\ud7ff]/.test(word)).length;
  return foreign === 0 || foreign < words.filter((word) => OWN.has(word)).length;
}
