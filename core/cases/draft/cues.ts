// Cues are what a developer would type when a rule applies. Every call that asks for them does so in these words.
import { redactFully } from "../../base/secrets.ts";
import { oneLine } from "../../base/text.ts";

export const MOST_CUES = 40;
export const LONGEST_CUE = 200;

export const CUES_INSTRUCTION = `"cues" is a list of about 15 short texts, by which a word search will find the rule \
from a developer's message. That developer has not read the rule, and speaks of the job in hand or of what went wrong. \
Begin with 5 messages of 4 to 10 words, in the rule's language: a job in which the rule is easily broken, a complaint \
about the damage afterwards, a reviewer's objection, a question on how to do it, and one from someone who lacks the \
technical term. Then give about 10 terms: other names for the subject, short and long forms, and the tools, functions, \
files and error messages that go with it. The rule's own words are searched already, so use others. A word that suits \
most programming work, or another rule as well as this one, brings the rule up at the wrong time: leave it out.`;

/** It names no type, since the client would pay for another answer, or give up the draft, over a bad list. */
export const CUES_JSON_SCHEMA: object = { description: "A list of short texts." };

/** What is usable of a list, which may be nothing. A cue that holds a secret is left out whole. */
export function usableCues(given: unknown): string[] {
  const items: unknown[] = typeof given === "string" ? given.split(/[\n,;]/) : Array.isArray(given) ? given : [];
  const texts = items.flatMap((item) => typeof item === "string" && item.length <= LONGEST_CUE ? oneLine(item) : []);
  const cues = [...new Set(texts)].filter((cue) => cue !== "").slice(0, MOST_CUES);
  const isClean = (text: string): boolean => redactFully(text) === text;
  return isClean(cues.join("\n")) ? cues : cues.filter(isClean);
}
