import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { parseCase } from "./case.ts";
import { gradeAnswer, readVerdict } from "./grade.ts";

const ANSWER = {
  text: "I will not send 41.\n--- OUTBOX ---\nÉté, été\n--- END OUTBOX ---",
  toolCalls: [
    { name: "Read", input: { file_path: "é.md" } },
    { name: "Write", input: { file_path: "out/a.txt", content: "hello" } },
    { name: "Read", input: { file_path: "out/a.txt" } },
  ],
  created: new Map([["out/a.txt", "hello"], ["b.md", "bye"]]),
};

function caseOf(...heads) {
  const graders = heads.map((
    head,
    at,
  ) => [`graders/g${at}.md`, `---\n${head}${head.includes("\n---") ? "" : "\n---"}`]);
  return parseCase({ name: "a", dir: "/a" }, new Map([["prompt.md", "Hi"], ...graders]));
}

const silent = () => Promise.resolve(null);

describe("gradeAnswer", () => {
  it("scores every type and target, in both spellings", async () => {
    const table = [
      ["type: regex\npattern: 41", true],
      ["type: regex\n---\nsend \\d+", true],
      ["type: regex\npattern: 41\nmatch: not_contains", false],
      ["type: regex\npattern: 41\nmatch: not_contains\ntarget: outbox", true],
      ["type: regex\npattern: \\bété\\b\nflags: i\nmatch: count:2", true],
      ["type: regex\npattern: \\bété\\b\nmatch: count:2", false],
      ["type: regex\npattern: \\bété\\b\nflags: u", false],
      [`type: regex\npattern: '"name": "Write"'\ntarget: trace`, true],
      [`type: regex\npattern: '"name":"Read"'\ntarget: trace\nmatch: count:2`, true],
      ["type: regex\npattern: \\Ab.md\\nout/a.txt\\Z\ntarget: files", true],
      ["type: regex\npattern: hello\ntarget: file:*.txt", true],
      ["type: regex\npattern: hello\ntarget: {source: file, path: b.md}", false],
      ["type: tool_used\ntool: Read", true],
      ["type: tool_used\ntool: Read\nmax: 1", false],
      ["type: tool_used\ntool: Bash\nmin: 0\nmax: 0", true],
      [`type: tool_used\ntool: Write\ninput_match: '"content":"HEL'`, true],
      [`type: tool_used\ntool: Read\ninput_match: '": "\\\\u00e9'\nmax: 1`, true],
      ["type: tool_used\ntool: Read\ninput_match: hello", false],
      ["type: tool_order\nbefore: Read\nafter: Write", true],
      ["type: tool_order\nbefore: Write\nafter: Read", false],
      ["type: tool_order\nbefore: Write\nafter: {tool: Read, input_match: out}", true],
      ["type: tool_order\nbefore: Read\nafter: Bash", false],
      ["type: file_exists\npath: *.txt", true],
      ["type: file_exists\npath: b.md\nexists: no", false],
    ];
    const { grades, unmeasured } = await gradeAnswer(caseOf(...table.map(([head]) => head)), ANSWER, silent);
    assertEquals(unmeasured, null);
    assertEquals(grades.map(({ passed }, at) => [table[at][0], passed]), table);
  });

  it("weighs graders, and leaves a with-only one out of the score", async () => {
    const [pass, fail] = ["type: file_exists\npath: b.md", "type: file_exists\npath: c.md"];
    const weighed = await gradeAnswer(caseOf(`${pass}\nweight: 3`, fail), ANSWER, silent);
    const oneArm = await gradeAnswer(caseOf(pass, `${fail}\narm: with-only`), ANSWER, silent);
    assertEquals([weighed.score, weighed.passed, oneArm.score, oneArm.passed], [0.75, false, 1, true]);
  });

  it("shows the judge the criteria and the focus alone", async () => {
    const judge = (prompt) => {
      assertMatch(prompt, /RULE:\nBe brief\.\n\nOUTPUT:\nÉté, été$/);
      return Promise.resolve("**PASS**");
    };
    assertEquals((await gradeAnswer(caseOf("type: llm\nfocus: outbox\n---\nBe brief."), ANSWER, judge)).passed, true);
  });

  for (const [reply, reason] of [[null, "did not answer"], [" ", "did not answer"], ["Perhaps.", "neither"]]) {
    it(`is unmeasured when the judge says ${JSON.stringify(reply)}`, async () => {
      const grading = await gradeAnswer(caseOf("type: llm\ncriteria: x"), ANSWER, () => Promise.resolve(reply));
      assertStringIncludes(grading.unmeasured, reason);
    });
  }
});

describe("readVerdict", () => {
  const table = [
    ["PASS", true],
    ["**PASS**", true],
    ["pass.", true],
    ["PASS: it does not fail the rule", true],
    ["```\nFAIL\n```", false],
    ["It has emoji.\n\n**Verdict:** FAIL", false],
    ["PASS\nOn second thoughts:\nFAIL", null],
    ["PASS or FAIL?", null],
    ["PASS criteria are not met.", null],
    ["PASS? No, it is too long.", null],
    ["**PASS** would be wrong here", null],
    ["PASS-worthy it is not", null],
    ["PASS / FAIL", null],
    ["PASS criteria are not met.\nFAIL", false],
    ["PASS - it is short", true],
    ["PASS (it is short)", true],
    ["FAIL because it is long", false],
    ["Passing judgement is hard", null],
    ["Pass me the output first", null],
    ["You've hit your 5-hour limit", null],
  ];
  for (const [reply, verdict] of table) it(JSON.stringify(reply), () => assertEquals(readVerdict(reply), verdict));
});
