import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { parseCase } from "./case.ts";
import { checkCases } from "./check.ts";

function caseOf(head, files = {}) {
  const all = {
    "prompt.md": "---\nallowed_tools: [Bash(git *)]\n---\nHi",
    "graders/g.md": `---\n${head}\n---`,
    ...files,
  };
  return parseCase({ name: head, dir: "/a" }, new Map(Object.entries(all)));
}

describe("checkCases", () => {
  it("names each fault", async () => {
    const table = [
      ["type: regex", "pattern: is missing"],
      ["type: regex\npatern: x\n---\nFrom correction 0001: no x", "pattern: is missing"],
      ["type: regex\npattern: (x", "unterminated group"],
      ["type: regex\npattern: x|", "matches every answer"],
      ["type: regex\npattern: x\ntarget: mock_calls", "target mock_calls"],
      ["type: regex\npattern: x\nmatch: absent", "unknown match mode"],
      ["type: regex\npattern: a\\\\sb\nmust_match: [a b]", 'misses the must_match sample "a b"'],
      ["type: regex\npattern: x\nmust_not_match: [x]", 'matches the must_not_match sample "x"'],
      ["type: regex\npattern: x\ntarget: outbox\nmust_match: [x]", "no outbox block"],
      ["type: tool_used\ntool: Read", "no run can call Read"],
      ["type: tool_used\ntool: Read\nmin: 0\nmax: 0", "no run can call Read"],
      ["type: tool_used\ntool: Bash\nmax: 0", "min 1 is above max 0"],
      ["type: tool_used\ntool: Bash\ninput_match: (", "cannot work"],
      ["type: tool_order\nbefore: Bash", "after: is missing"],
      ["type: file_exists", "path: is missing"],
      ["type: llm", "criteria: is missing"],
      ["type: llm\ncriteria: x\nweight: heavy", "weight: expected a number"],
      ["type: llm\ncriteria: x\nweight: 0", "no grader is scored"],
      ["type: baseline", "type baseline"],
      ["type: llm\ncriteria: p", "outside the scratch folder", { "prompt.md": "Read @~/x" }],
      ["type: llm\ncriteria: q", "/a/gone is not a folder", { "prompt.md": "---\nplugins: [gone]\n---\nHi" }],
      ["type: llm\ncriteria: r", "no grader has that name", { "trimwrit.json": '{"graders":{"old":{}}}' }],
    ];
    const { failures } = await checkCases(table.map(([head, , files]) => caseOf(head, files)));
    assertEquals(failures.map((failure) => failure.case), table.map(([head]) => head));
    failures.forEach(({ reason }, at) => assertStringIncludes(reason, table[at][1]));
  });

  it("passes sound graders", async () => {
    const heads = [
      "type: regex\npattern: \\A(?!.*sorry)\nmust_match: [Done]\nmust_not_match: [So sorry]",
      "type: regex\npattern: \\w+.*\\d+.*x\nmust_match: [a 1 x]",
      "type: tool_used\ntool: Bash\ninput_match: git",
    ];
    const report = await checkCases(heads.map((head) => caseOf(head)), { strict: true });
    assertEquals(report, { cases: 3, graders: 3, failures: [], unproven: [] });
  });

  it("takes only a must_match sample for proof", async () => {
    const cases = [caseOf("type: regex\npattern: x\nmust_not_match: [y]")];
    const [lax, strict] = [await checkCases(cases), await checkCases(cases, { strict: true })];
    assertEquals([lax.failures.length, lax.unproven.length, strict.failures], [0, 1, lax.unproven]);
  });

  it("allows any tool when runs are not isolated", async () => {
    assertEquals((await checkCases([caseOf("type: tool_used\ntool: Read")], { isolated: false })).failures, []);
  });
});
