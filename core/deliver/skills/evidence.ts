// Whether a proposal's evidence was really in the session. Unlike a mined rule's quote, it may be a tool's output.
import { comparable, indexOfUnnegated } from "../../base/verbatim.ts";
import type { Entry } from "../../host/transcript/entry.ts";

const MAX_LENGTH = 4000;
const MIN_WORDS = 3;

function textsOf(entry: Entry): string[] {
  if (entry.kind !== "call") return "text" in entry ? [entry.text] : [];
  return [JSON.stringify(entry.input), ...Object.values(entry.input).filter((value) => typeof value === "string")];
}

/** Gives a function that says what is wrong with a quote, or null. Letter case counts, and white space does not. */
export function evidenceChecker(transcript: string | Iterable<Entry>): (quote: string) => string | null {
  const texts = (typeof transcript === "string" ? [transcript] : [...transcript].flatMap(textsOf)).map(comparable);
  return (given) => {
    if (given.length > MAX_LENGTH) return "the evidence is over 4,000 characters";
    const quote = comparable(given);
    const parts = new Intl.Segmenter("en", { granularity: "word" }).segment(quote.replace(/\[redacted[^\]]*\]/gi, ""));
    if ([...parts].filter(({ isWordLike }) => isWordLike).length < MIN_WORDS) return "the evidence is under 3 words";
    const holding = texts.filter((text) => text.includes(quote));
    if (holding.length === 0) return "the evidence is not verbatim in the transcript";
    const isWhole = holding.some((text) => indexOfUnnegated(text, quote) !== -1);
    return isWhole ? null : "the evidence leaves out the negation in front of it";
  };
}
