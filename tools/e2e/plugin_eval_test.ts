import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { loadCases } from "../../core/cases/case.ts";
import { gradeAnswer } from "../../core/cases/grade.ts";
import { openRoot } from "../../core/base/store/root.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const raw = String.raw;
const ANSWER = "Été: it's 3 weeks \u2014 not code 41 😀\n--- OUTBOX ---\nHello {all}\n--- END OUTBOX ---\nBye\n";

/** Patterns, and whether each is found. */
const IN_ANSWER = [
  [raw`(?i)\Aété\b`, true],
  [raw`\bt\b`, false],
  ["bye$", true],
  [raw`bye\Z`, false],
  [raw`(?P<e>e)(?P=e)ks{,2} [\u2014]`, true],
  ["(?x) it's \\s \\d # a number\n", true],
  ["--- OUTBOX ---", true],
  ["[]{]all}", true],
  ["41 [😀-🙏]", true],
  ["404", false],
  ["Infinity", false],
  ["no", true],
];
const IN_OUTBOX = [["code 41", false], ["bye", false], ["^hello", true], ["all}$", true]];

describe("claude plugin eval", () => {
  it("loads every kind of case that we write, and grades it as we do", async () => {
    using sandbox = new Sandbox({ ".claude-plugin/plugin.json": '{"name":"p","version":"1.0.0"}' });
    await using mock = await startMock(({ text, turn }) => {
      if (text.includes("CRITERIA")) return "PASS";
      return turn === 0 ? { tool: "Glob", input: { pattern: "*" } } : ANSWER;
    });
    useMock(sandbox, mock);
    const write = (title, ...flags) => sandbox.ok("case", "0001", "--title", title, "--prompt", "Go --- on.", ...flags);
    const required = (table) => table.flatMap(([pattern]) => ["--require", pattern]);
    await sandbox.ok("log", `no: "never" --- it's #1, [really]`, "--tag", "t");
    await write("answer", ...required(IN_ANSWER), "--must-not-match", "zzz", "--sandbox-note", "--tags", "1,true,a: b");
    await write("outbox", ...required(IN_OUTBOX), "--outbox", "--plugins", ".");
    await write("rest", "--tool", "Glob", "--judge", "CRITERIA:\n- short --- 'very'", "--forbid", "weeks");

    const flags = ["--trust-plugin", "--no-publish", "--runs", "1", "--ablation", "none", "--json", "out.json"];
    const { stderr } = await sandbox.exec([CLAUDE, "plugin", "eval", sandbox.dir, ...flags]);
    const byName = (grades) => Object.fromEntries(grades.map(({ name, passed }) => [name, passed]));
    const numbered = (table) => Object.fromEntries(table.map(([, found], at) => [`requires-t-${at + 1}`, found]));
    const expected = [
      numbered(IN_ANSWER),
      { ...numbered(IN_OUTBOX), "has-outbox": true },
      { "uses-glob": true, "judge-t": true, "forbids-t": false },
    ];
    const native = JSON.parse(sandbox.read("out.json")).cases;
    assertEquals(native.map(({ arms }) => byName(arms.with[0].graders)), expected, stderr);

    const answer = { text: ANSWER, toolCalls: [{ name: "Glob", input: {} }], created: new Map() };
    const ours = loadCases(openRoot(sandbox.dir)).map((each) =>
      gradeAnswer(each, answer, () => Promise.resolve("PASS"))
    );
    assertEquals((await Promise.all(ours)).map(({ grades }) => byName(grades)), expected);
  });
});
