import { excerpt } from "../base/text.ts";
import { statOf } from "../base/store/paths.ts";
import { type Case, toolName } from "./case.ts";
import { PROMPT_FILE } from "./discover.ts";
import { callFilters, type Grader } from "./grader.ts";
import { runSearches } from "./matcher.ts";
import { promptFaults } from "./prompt.ts";
import { proofsOf } from "./proof.ts";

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

/** Finds what would make a run meaningless, with no model call. All patterns run in one child process. */
export async function checkCases(cases: readonly Case[], options: CheckOptions = {}): Promise<CheckReport> {
  const { strict = false, isolated = true, signal } = options;
  const proofs = new Map(cases.flatMap(({ graders }) => graders).map((grader) => [grader, proofsOf(grader)]));
  const searches = [...proofs.values()].flat();
  const found = new Map((await runSearches(searches, signal)).map((result, index) => [searches[index]!, result]));
  const report: CheckReport = { cases: cases.length, graders: proofs.size, failures: [], unproven: [] };
  for (const testCase of cases) {
    const problem = (grader: string, kind: Problem["kind"], reason: string): Problem => {
      return { case: testCase.name, grader, kind, reason };
    };
    for (const reason of caseFaults(testCase)) report.failures.push(problem(PROMPT_FILE, "failure", reason));
    for (const grader of testCase.graders) {
      const disproofs = proofs.get(grader)!.flatMap((proof) => {
        const result = found.get(proof)!;
        return "fault" in result ? [result.fault] : proof.faults(result.hits);
      });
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
  return found.flatMap((result, at) => "hits" in result && result.hits[0] ? [searches[at]!.name] : []);
}
