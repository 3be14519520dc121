import { statOf } from "../base/store/paths.ts";
import { excerpt } from "../base/text.ts";
import { type Case, toolName } from "./case.ts";
import { PROMPT_FILE } from "./discover.ts";
import { callFilters, type Grader, type GraderPattern } from "./grader.ts";
import { runSearches, type Search } from "./matcher.ts";
import { outboxOf } from "./outbox.ts";
import { promptFaults } from "./prompt.ts";

export interface Problem {
  case: string;
  /** The grader's name, or `prompt.md` for a fault of the case itself. */
  grader: string;
  kind: "failure" | "unproven";
  reason: string;
}

export interface CheckReport {
  cases: number;
  graders: number;
  /** A case with any of these must not be run. Under `strict` they include the unproven graders. */
  failures: Problem[];
  unproven: Problem[];
}

export interface CheckOptions {
  strict?: boolean;
  /** False when runs get the client's default tools, whatever their case allows. */
  isolated?: boolean;
  signal?: AbortSignal;
}

const UNPROVEN = "unproven: no must_match sample shows that the pattern can fire";
const MOST_WORDS_TRIED = 24;
const ASSERTION = /\(\?<?[=!]|(?<!\[)\^|\$|\\[bB]/;

function caseFaults({ prompt, plugins, graders }: Case): string[] {
  return [
    ...promptFaults(prompt),
    ...plugins.filter((dir) => !statOf(dir)?.isDirectory)
      .map((dir) => `the plugin ${dir} is not a folder. Its path starts at the case's folder`),
    ...graders.some(({ weight }) => weight > 0) ? [] : ["no grader is scored: each has weight 0 or is with-only"],
  ];
}

function graderFaults({ test }: Grader, tools: readonly string[] | null): string[] {
  if (test.type === "broken") return [test.reason];
  const allowed = tools?.map(toolName);
  return callFilters(test).filter(({ tool }) => allowed?.includes(tool) === false)
    .map(({ tool }) => `no run can call ${excerpt(tool, 60)}. Add it to allowed_tools in ${PROMPT_FILE}`);
}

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
function searchesOf(grader: Grader): (Search & { grader: Grader })[] {
  const { test, mustMatch, mustNotMatch } = grader;
  if (test.type !== "regex") {
    return callFilters(test).flatMap(({ input }) => input ? { grader, pattern: input, texts: stressTexts(input) } : []);
  }
  const samples = [...mustMatch, ...mustNotMatch];
  const texts = test.target.source === "outbox" ? samples.map(outboxOf) : samples;
  return [{ grader, pattern: test.pattern, texts: [...texts, "", ...stressTexts(test.pattern)] }];
}

/** What the hits of one of those searches say against the grader. */
function sampleFaults({ test, mustMatch, mustNotMatch }: Grader, texts: string[], hits: number[]): string[] {
  if (test.type !== "regex") return [];
  const samples = [...mustMatch, ...mustNotMatch];
  if (hits[samples.length] && !ASSERTION.test(test.pattern.source)) {
    return [`the pattern ${excerpt(test.pattern.written, 80)} needs no character to match, so it matches every answer`];
  }
  return samples.flatMap((sample, at) => {
    const shown = JSON.stringify(excerpt(sample, 80));
    if (at >= mustMatch.length) return hits[at] ? [`the pattern matches the must_not_match sample ${shown}`] : [];
    const hint = sample !== "" && texts[at] === "" ? ", which has no outbox block" : "";
    return hits[at] ? [] : [`the pattern misses the must_match sample ${shown}${hint}`];
  });
}

/** Finds what would make a run meaningless, with no model call. All patterns run in one child process. */
export async function checkCases(cases: readonly Case[], options: CheckOptions = {}): Promise<CheckReport> {
  const { strict = false, isolated = true, signal } = options;
  const graders = cases.flatMap(({ graders }) => graders);
  const found = Map.groupBy(await runSearches(graders.flatMap(searchesOf), signal), ({ grader }) => grader);
  const report: CheckReport = { cases: cases.length, graders: graders.length, failures: [], unproven: [] };
  for (const testCase of cases) {
    const problem = (grader: string, kind: Problem["kind"], reason: string): Problem => {
      return { case: testCase.name, grader, kind, reason };
    };
    for (const reason of caseFaults(testCase)) report.failures.push(problem(PROMPT_FILE, "failure", reason));
    for (const grader of testCase.graders) {
      const disproofs = (found.get(grader) ?? []).flatMap((result) =>
        "fault" in result ? [result.fault] : sampleFaults(grader, result.texts, result.hits)
      );
      const faults = [...graderFaults(grader, isolated && !testCase.workspace ? testCase.tools : null), ...disproofs];
      for (const reason of faults) report.failures.push(problem(grader.name, "failure", reason));
      if (faults.length > 0 || grader.test.type !== "regex" || grader.mustMatch.length > 0) continue;
      report.unproven.push(problem(grader.name, "unproven", UNPROVEN));
      if (strict) report.failures.push(report.unproven.at(-1)!);
    }
  }
  return report;
}

/** The graders that forbid something in the prompt itself: an answer that repeats or quotes the request fails them. */
export async function gradersThatForbidThePrompt({ graders, prompt }: Case, signal?: AbortSignal): Promise<string[]> {
  const searches = graders.flatMap(({ name, test }) =>
    test.type === "regex" && test.hits.max === 0 && test.target.source === "last_message"
      ? [{ name, pattern: test.pattern, texts: [prompt] }]
      : []
  );
  const found = await runSearches(searches, signal);
  return found.filter((result) => "hits" in result && result.hits[0]).map(({ name }) => name);
}
