// What it takes to hold a model's quotation against its source.
import { redact } from "./redact.ts";
import { oneLine } from "./text.ts";

const ENDS_IN_NEGATION = /(?:\b(?:not|never|dont|nicht|niemals|jamais|pas)|n['\u2019]t) ?$/i;
const NEGATION_REACH = 10;

/** A model sees redacted text, so both sides are compared in that form. */
export function comparable(text: string): string {
  return oneLine(redact(text)).normalize("NFC");
}

/**
 * The first place of the quote, starting at `from`, that no negation stands in front of, or -1. "use tabs" is in
 * "don't use tabs", and is not what was said.
 */
export function indexOfUnnegated(text: string, quote: string, from: number = 0): number {
  let at = text.indexOf(quote, from);
  while (at !== -1 && ENDS_IN_NEGATION.test(text.slice(Math.max(from, at - NEGATION_REACH), at))) {
    at = text.indexOf(quote, at + 1);
  }
  return at;
}
