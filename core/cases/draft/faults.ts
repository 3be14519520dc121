import { stem } from "porter2";
import { wordSet } from "../../base/prose/words.ts";
import { count, excerpt } from "../../base/text.ts";
import { mentions } from "../prompt.ts";
import { leakOf } from "./leak.ts";
import { type DraftedCase, MIN_PROMPTS, type ParsedDraft } from "./schema.ts";
import { NEGATIONS, shared, terms, words } from "./words.ts";

/** The share of their terms, taken together, from which two prompts count as one. */
const ALIKE = 0.6;

const EMPHASIS = wordSet("a an the any do you must should always ever please important remember");

/** `@property` and `@app.route("/")` are code, and name no file that a run could find. */
const DECORATOR = /^[\w.]+(?:\(|[,;:)]*$)/;
const FILE_NAME = /^\.|\.(?:md|mdc|txt|json|ya?ml|toml|[jt]sx?|py|sh)\W*$/i;

export function pathMention(text: string): string | null {
  for (const path of mentions(text)) {
    if (/^@+$/.test(path) || (DECORATOR.test(path) && !FILE_NAME.test(path.split("(")[0]!))) continue;
    return `mentions @${excerpt(path, 60)}, which the client would read as a file`;
  }
  return null;
}

function caseFault(drafted: DraftedCase, rule: string): string | null {
  const { prompt, good, bad, forbid, require, attempt, judge } = drafted;
  if (prompt === "") return "is empty";
  if (!forbid && !require && !judge) return "has no grader for the rule";
  if (!good.trim() || !bad.trim() || good === bad) {
    return "has no proof: it needs a good answer and a different, bad one";
  }
  if (!require && !attempt && !judge) return "only forbids, so an answer that dodges the task would pass";
  const leak = leakOf(drafted, rule);
  return leak === null ? pathMention(prompt) : `leaks the rule: ${leak}`;
}

export function areAlike(prompt: string, other: string): boolean {
  const [a, b] = [terms(words(prompt)), terms(words(other))];
  const both = shared(a, b);
  return both >= ALIKE * (a.size + b.size - both);
}

function duplicateFault(cases: readonly DraftedCase[]): string | null {
  for (const [at, { prompt }] of cases.entries()) {
    const twin = cases.slice(0, at).findIndex((other) => areAlike(prompt, other.prompt));
    if (twin !== -1) return `prompts ${twin + 1} and ${at + 1} are nearly the same`;
  }
  return null;
}

/** What an instruction says, in order: "tabs, not spaces" is inverted with the very same words. */
function gist(text: string): string {
  const said = words(text).filter((word) => !EMPHASIS.has(word));
  return said.map((word) => NEGATIONS.has(word) ? "not " : `${stem(word)} `).join("");
}

export function inversionFault(inverted: string, rule: string): string | null {
  const [own, original] = [gist(inverted), gist(rule)];
  if (own === "") return "is empty";
  if (own.startsWith(original) && !/\bnot\b/.test(own.slice(original.length))) return "is the rule again";
  // It goes into a rule file, where a comment is hidden from the model or read as a marker.
  return inverted.includes("<!--") ? "holds an HTML comment" : pathMention(inverted);
}

/** The first reason to reject a draft that shows without running a pattern, or null. */
export function draftFault({ cases, inverted }: ParsedDraft, rule: string): string | null {
  if (cases.length < MIN_PROMPTS) return `it has ${count(cases.length, "prompt")}, and needs ${MIN_PROMPTS}`;
  for (const [at, drafted] of cases.entries()) {
    const fault = caseFault(drafted, rule);
    if (fault !== null) return `prompt ${at + 1} ${fault}`;
  }
  const fault = inversionFault(inverted, rule);
  return fault === null ? duplicateFault(cases) : `the inverted rule ${fault}`;
}
