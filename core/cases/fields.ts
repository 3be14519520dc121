// Schemas for front matter values, which arrive as text.
import * as v from "valibot";
import { levenshteinDistance } from "@std/text/levenshtein-distance";

export const text = v.pipe(v.string("expected text"), v.nonEmpty("is empty"));

/** A word from a fixed set, in any letter case. */
export const word = v.pipe(text, v.toLowerCase());

export const decimal = v.pipe(text, v.transform(Number), v.number("expected a number"), v.finite("expected a number"));

export function wholeNumber(least: number): v.GenericSchema<string, number> {
  return v.pipe(decimal, v.safeInteger("expected a whole number"), v.minValue(least, `must be at least ${least}`));
}

export const yesOrNo = v.pipe(
  word,
  v.regex(/^(?:true|yes|on|1|false|no|off|0)$/, "expected true or false"),
  v.transform((value) => /^(?:true|yes|on|1)$/.test(value)),
);

/** A list, or one value that stands for a list of one. */
export const texts = v.pipe(
  v.optional(v.union([v.string(), v.array(v.string())], "expected a list of texts"), []),
  v.transform((value) => [value].flat()),
);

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
