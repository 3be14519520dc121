// Only a process of its own can be stopped in the middle of a pattern.
import { assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { parseCase } from "../../core/cases/case.ts";
import { checkCases } from "../../core/cases/check.ts";
import { gradeAnswer } from "../../core/cases/grade.ts";

const ANSWER = { text: `${"a".repeat(60)}!`, toolCalls: [], created: new Map() };
const regex = (pattern) => `type: regex\npattern: ${pattern}`;
const judge = () => Promise.reject(new Error("asked"));

function caseOf(...heads) {
  const graders = heads.map((head, at) => [`graders/g${at}.md`, `---\n${head}\n---`]);
  return parseCase({ name: heads[0], dir: "/a" }, new Map([["prompt.md", "Hi"], ...graders]));
}

describe("a runaway pattern", () => {
  it("is named by checkCases, which goes on after it", async () => {
    const table = [["^(\\w+\\s?)+$", "runs away"], ["(x", "unterminated group"], ["x|", "matches every answer"]];
    const { failures } = await checkCases(table.map(([pattern]) => caseOf(regex(pattern))));
    assertEquals(failures.map((failure) => failure.case), table.map(([pattern]) => regex(pattern)));
    failures.forEach(({ reason }, at) => assertStringIncludes(reason, table[at][1]));
  });

  it("is stopped and named before a judge is paid", async () => {
    const testCase = caseOf("type: llm\ncriteria: x", regex("a"), regex("(a+)+$"));
    const { unmeasured } = await gradeAnswer(testCase, ANSWER, judge);
    assertStringIncludes(unmeasured, "g2: the pattern (a+)+$ runs away");
  });

  it("ends with an abort", async () => {
    await assertRejects(
      () => gradeAnswer(caseOf(regex("(a+)+$")), ANSWER, judge, AbortSignal.timeout(100)),
      DOMException,
    );
  });
});
