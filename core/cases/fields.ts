// Schemas for front matter values, which arrive as text.
import * as v from "valibot";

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
