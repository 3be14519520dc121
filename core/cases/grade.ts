import { count, excerpt } from "../base/text.ts";
import type { Answer } from "../host/client.ts";
import type { Case } from "./case.ts";
import { type Bounds, type CallFilter, callFilters, type GraderPattern, type Test } from "./grader.ts";
import { type Judge, judgePrompt, readVerdict } from "./judge.ts";
import { runSearches, type Search } from "./matcher.ts";
import { createdPaths, jsonSpellings, targetTexts } from "./targets.ts";

export type { Judge };

export interface Grade {
  name: string;
  type: string;
  passed: boolean;
  weight: number;
  detail: string;
}

interface Grading {
  grades: Grade[];
  /** The share of the weight that passed. */
  score: number;
  passed: boolean;
  /** Why the run says nothing. There are then no grades, and `score` and `passed` mean nothing. */
  unmeasured: string | null;
}

/** Each pattern's number of matches in each subject: the one target, or the input of each tool call. */
type Hits = Map<GraderPattern, number[]>;
type Outcome = Pick<Grade, "passed" | "detail"> | { unmeasured: string };

/** A search whose texts are the spellings of its subjects, `width` for each. */
function search(pattern: GraderPattern, subjects: string[][]): Search & { width: number } {
  return { pattern, texts: subjects.flat(), width: subjects[0]?.length ?? 1 };
}

function searchesOf(test: Test, answer: Answer): ReturnType<typeof search>[] {
  if (test.type === "regex") return [search(test.pattern, [targetTexts(test.target, answer)])];
  return callFilters(test).flatMap(({ tool, input }) => {
    if (input === null) return [];
    return [search(input, answer.toolCalls.map((call) => jsonSpellings(call.name === tool ? call.input : null)))];
  });
}

/** The positions of the calls that fit. */
function findCalls({ tool, input }: CallFilter, answer: Answer, hits: Hits): number[] {
  return answer.toolCalls.flatMap(({ name }, at) => name === tool && (!input || hits.get(input)![at]) ? [at] : []);
}

function within(amount: number, noun: string, { min, max }: Bounds): Outcome {
  const range = min === max ? `exactly ${min}` : max === Infinity ? `at least ${min}` : `${min} to ${max}`;
  const detail = `${count(amount, noun)}, wanted ${max === 0 ? "none" : range}`;
  return { passed: amount >= min && amount <= max, detail };
}

async function decide(test: Test, answer: Answer, hits: Hits, judge: Judge): Promise<Outcome> {
  switch (test.type) {
    case "regex":
      return within(hits.get(test.pattern)![0]!, "hit", test.hits);
    case "tool_used":
      return within(findCalls(test.call, answer, hits).length, `${test.call.tool} call`, test.calls);
    case "tool_order": {
      const [before] = findCalls(test.before, answer, hits);
      const [after] = findCalls(test.after, answer, hits);
      if (before === undefined) return { passed: false, detail: `no such call of ${test.before.tool}` };
      if (after === undefined) return { passed: false, detail: `no such call of ${test.after.tool}` };
      const detail = `${test.before.tool} was call ${before + 1}, ${test.after.tool} was call ${after + 1}`;
      return { passed: before < after, detail };
    }
    case "file_exists": {
      const bounds = test.exists ? { min: 1, max: Infinity } : { min: 0, max: 0 };
      return within(createdPaths(answer, test.glob).length, "matching file", bounds);
    }
    case "llm": {
      const reply = await judge(judgePrompt(test.criteria, targetTexts(test.target, answer)[0]!));
      if (!reply?.trim()) return { unmeasured: "the judge did not answer" };
      const passed = readVerdict(reply);
      if (passed === null) return { unmeasured: `the judge said neither PASS nor FAIL: ${excerpt(reply, 80)}` };
      return { passed, detail: `judge: ${excerpt(reply, 120)}` };
    }
    case "broken":
      return { unmeasured: test.reason };
  }
}

/** Scores one run. Patterns go first, so that no judge is paid for a run that they leave unmeasured. */
export async function gradeAnswer(
  { graders }: Pick<Case, "graders">,
  answer: Answer,
  judge: Judge,
  signal?: AbortSignal,
): Promise<Grading> {
  const hole = (name: string, reason: string): Grading => {
    return { grades: [], score: 0, passed: false, unmeasured: `${name}: ${reason}` };
  };
  const searches = graders.flatMap(({ name, test }) => searchesOf(test, answer).map((each) => ({ name, ...each })));
  const hits: Hits = new Map();
  for (const [index, found] of (await runSearches(searches, signal)).entries()) {
    const { name, pattern, width } = searches[index]!;
    if ("fault" in found) return hole(name, found.fault);
    const best = (_: unknown, at: number): number => Math.max(...found.hits.slice(at * width, (at + 1) * width));
    hits.set(pattern, Array.from({ length: found.hits.length / width }, best));
  }
  const grades: Grade[] = [];
  for (const { name, weight, test } of graders) {
    signal?.throwIfAborted();
    const outcome = await decide(test, answer, hits, judge);
    if ("unmeasured" in outcome) return hole(name, outcome.unmeasured);
    grades.push({ name, type: test.type, passed: outcome.passed, weight, detail: outcome.detail });
  }
  const scored = grades.filter(({ weight }) => weight > 0);
  const sum = (some: Grade[]): number => some.reduce((total, { weight }) => total + weight, 0);
  const score = scored.length === 0 ? 0 : sum(scored.filter(({ passed }) => passed)) / sum(scored);
  return { grades, score, passed: score === 1, unmeasured: null };
}
