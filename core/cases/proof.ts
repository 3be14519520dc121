import { excerpt } from "../base/text.ts";
import { callFilters, type Grader, type GraderPattern } from "./grader.ts";
import type { Search } from "./matcher.ts";
import { outboxOf } from "./outbox.ts";

/** A search, and what its result says against the grader. */
interface Proof extends Search {
  faults(hits: number[]): string[];
}

const MOST_WORDS_TRIED = 24;
const ASSERTION = /\(\?<?[=!]|(?<!\[)\^|\$|\\[bB]/;

/**
 * Near misses that make exponential backtracking show. They are too short to trouble a pattern that is merely slow.
 * Each repeats one unit, after the pattern's first word in case that has to come first.
 */
export function stressTexts({ written }: Pick<GraderPattern, "written">): string[] {
  const words = [...new Set(written.replace(/\\./g, " ").match(/[\p{L}\p{N}]{1,12}/gu))].slice(0, MOST_WORDS_TRIED);
  const units = ["a", "1", " ", "\n", "a ", "a,", "a.", "a/", ...words];
  return ["", words[0] ?? "", `${words[0] ?? ""} `].flatMap((lead) =>
    units.map((unit) => `${lead}${unit.repeat(40)}\0`)
  );
}

/** The searches that test a grader's patterns: on its samples, on empty text, and for running away. */
export function proofsOf({ test, mustMatch, mustNotMatch }: Grader): Proof[] {
  if (test.type !== "regex") {
    return callFilters(test).flatMap(({ input }) =>
      input ? [{ pattern: input, texts: stressTexts(input), faults: () => [] }] : []
    );
  }
  const { pattern, target } = test;
  const samples = [...mustMatch, ...mustNotMatch];
  const texts = target.source === "outbox" ? samples.map(outboxOf) : samples;
  const faults = (hits: number[]): string[] => {
    if (hits[samples.length] && !ASSERTION.test(pattern.source)) {
      return [`the pattern ${excerpt(pattern.written, 80)} needs no character to match, so it matches every answer`];
    }
    return samples.flatMap((sample, index) => {
      const shown = JSON.stringify(excerpt(sample, 80));
      if (index >= mustMatch.length) {
        return hits[index] ? [`the pattern matches the must_not_match sample ${shown}`] : [];
      }
      const hint = sample !== "" && texts[index] === "" ? ", which has no outbox block" : "";
      return hits[index] ? [] : [`the pattern misses the must_match sample ${shown}${hint}`];
    });
  };
  return [{ pattern, texts: [...texts, "", ...stressTexts(pattern)], faults }];
}
