// What it takes to hold a model's quotation against its source.
import { redactFully } from "./secrets.ts";
import { oneLine } from "./text.ts";

/** A bare "no" is not one: "no use tabs" asks for tabs. */
const NEGATION =
  /\b(?:not|never|dont|cannot|avoid|without|nicht|nie|niemals|keine?[mnrs]?|ohne|jamais|pas|sans)|n['\u2019]t/;
/** What may stand between a negation and the words that it governs. */
const BETWEEN = /ever|again|just|even|to|mehr|wieder|einfach|de|d['\u2019]/;
const ENDS_IN_NEGATION = new RegExp(`(?:${NEGATION.source})(?: (?:${BETWEEN.source}))* ?$`, "i");
const NEGATION_REACH = 30;

/** A model sees redacted text, so both sides are compared in that form. */
export function comparable(text: string): string {
  return oneLine(redactFully(text)).normalize("NFC");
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
