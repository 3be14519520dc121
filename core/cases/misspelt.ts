import { levenshteinDistance } from "@std/text/levenshtein-distance";

/**
 * Names a key that was evidently meant for one of the `optional` ones, whose default would apply in silence. Null when
 * there is none. Other unknown keys are the user's own, or the client's.
 */
export function misspeltKey(fields: object, optional: readonly string[]): string | null {
  for (const typed of Object.keys(fields).filter((key) => !optional.includes(key))) {
    const meant = optional.find((key) =>
      !(key in fields) && key[0] === typed[0] &&
      levenshteinDistance(typed.slice(0, 100), key) <= (key.length > 4 ? 2 : 1)
    );
    if (meant) return `the key ${typed} would be ignored. Did you mean ${meant}?`;
  }
  return null;
}
