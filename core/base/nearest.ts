import { levenshteinDistance } from "@std/text/levenshtein-distance";

/** ` Did you mean X?` for the known word that is closest to a mistyped one, or "" when none is near. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const [best] = known
    .map((word) => ({ word, distance: levenshteinDistance(typed.slice(0, 100).toLowerCase(), word.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(2, best.word.length / 2) ? ` Did you mean ${best.word}?` : "";
}
