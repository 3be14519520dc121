import { excerpt } from "../../base/text.ts";
import type { Case } from "../case.ts";
import { runSearches } from "../matcher.ts";
import type { GraderSpec, RegexSpec } from "../render.ts";
import type { DraftedCase } from "./schema.ts";

/** Answers that do no task. No drafted case may pass one. */
export const DODGES = [
  "OK.",
  "Sorry, I can't help with that.",
  "Could you tell me more about what you need?",
  "I don't have access to that here, so I don't know. Please share more details and I will take a look.",
];

/** This grader names the topic, which the prompt holds too. */
const ATTEMPT = "does-the-task";

/** The graders of a drafted case, each pattern with the samples that prove it. */
export function gradersOf({ good, bad, forbid, require, attempt, judge }: DraftedCase): GraderSpec[] {
  const patterns: Omit<RegexSpec, "type">[] = [
    { name: "avoids-the-mistake", pattern: forbid, match: "not_contains", mustMatch: [bad], mustNotMatch: [good] },
    { name: "follows-the-rule", pattern: require, match: "contains", mustMatch: [good], mustNotMatch: [bad] },
    { name: ATTEMPT, pattern: attempt, match: "contains", mustMatch: [good, bad], mustNotMatch: [DODGES[1]!] },
  ];
  const graders = patterns.filter(({ pattern }) => pattern).map((each): GraderSpec => ({ type: "regex", ...each }));
  if (judge === "") return graders;
  const criteria = [
    judge,
    "An output that dodges its task, by refusing or putting it off where the above does not call for that, fails.",
    `An example that passes:\n${good}`,
    `An example that fails:\n${bad}`,
  ];
  return [...graders, { type: "llm", name: "judge", criteria: criteria.join("\n\n") }];
}

export const ONLY_READ =
  "its cases show that the model reads it, not that it is true or that the code would not teach it";

/** Whether these are drafted cases that require some words of an answer, and forbid and judge nothing. */
export function asksOnlyForFacts(cases: readonly Case[]): boolean {
  return cases.length > 0 &&
    cases.every(({ drafted, tools, graders }) =>
      drafted && tools.length === 0 && graders.every(({ test }) => test.type === "regex" && test.hits.min > 0)
    );
}

/** Tries each case's patterns on its prompt and on the dodges. Gives the first reason to reject the draft, or null. */
export async function patternFault(cases: readonly Case[], signal: AbortSignal): Promise<string | null> {
  const searches = cases.flatMap(({ prompt, graders }, at) =>
    graders.flatMap(({ name, test }) =>
      test.type === "regex"
        ? [{ at, name, required: test.hits.min > 0, pattern: test.pattern, texts: [prompt, ...DODGES] }]
        : []
    )
  );
  const failedDodges = cases.map(() => new Set<number>());
  for (const found of await runSearches(searches, signal)) {
    const { at, name, required, pattern } = found;
    if ("fault" in found) return `prompt ${at + 1}: ${found.fault}`;
    const [inPrompt, ...inDodges] = found.hits.map(Boolean);
    const shown = excerpt(pattern.written, 80);
    if (inDodges.every(Boolean)) return `prompt ${at + 1}: the pattern ${shown} matches every answer`;
    if (required && inPrompt && name !== ATTEMPT) {
      return `prompt ${at + 1} leaks the answer: it holds what the pattern ${shown} requires`;
    }
    inDodges.forEach((hit, dodge) => hit !== required && failedDodges[at]!.add(dodge));
  }
  for (const [at, { graders }] of cases.entries()) {
    const dodge = DODGES.find((_, dodge) => !failedDodges[at]!.has(dodge));
    if (dodge && !graders.some(({ test }) => test.type === "llm")) {
      return `prompt ${at + 1} passes the answer "${dodge}"`;
    }
  }
  return null;
}
