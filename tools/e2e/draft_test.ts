import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { CLAUDE, useMock } from "../testing/client.ts";
import { draftingFor, draftReply, scriptedDraft } from "../testing/drafts.ts";
import { MODEL } from "../testing/harness.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const CORRECTION = "stop giving time estimates";
const LEDGER = ".trimwrit/ledger.jsonl";
const DRAFT = ["case", "0001", "--draft", "--model", MODEL];
const SCRIPT = {
  prompts: ["Plan our move to Postgres.", "What will a dark mode take?", "Outline the billing rewrite for my boss."],
  forbid: "\\d+ weeks",
  bad: "Allow 3 weeks.",
  good: "First, list the parts.",
  inverted: "Say how many weeks each piece of work takes.",
};

async function logged(mock) {
  const box = new Sandbox({ ".claude-plugin/plugin.json": '{"name":"p","version":"1.0.0"}' });
  useMock(box, mock);
  await box.ok("log", CORRECTION, "--tag", "estimates");
  return box;
}

describe("case --draft", () => {
  it("writes, with one request, cases that pass check and load in claude plugin eval", async () => {
    await using mock = await startMock((request) =>
      draftingFor(request) === CORRECTION ? draftReply(scriptedDraft(SCRIPT)) : SCRIPT.good
    );
    using box = await logged(mock);
    const { code, stdout, stderr } = await box.run("--root", ".", "case", "0001", "--draft");
    assertEquals(code, 0, stderr);
    assertMatch(stderr, /^Drafting .* one call to claude-/);
    assertMatch(stdout, /^cost: \$0\.\d*[1-9]\d*\n(wrote evals\/0001-stop-giving-time-estimates-\d\n){3}$/);
    assertEquals(mock.requests.map(({ tools }) => tools), [["StructuredOutput"]]);
    assertMatch(box.read(LEDGER).trim().split("\n").at(-1), /"case"/);
    await box.ok("check", "--strict");

    const flags = ["--trust-plugin", "--no-publish", "--runs", "1", "--ablation", "none", "--json", "out.json"];
    await box.exec([CLAUDE, "plugin", "eval", box.dir, ...flags]);
    const grades = JSON.parse(box.read("out.json")).cases.flatMap(({ arms }) => arms.with[0].graders);
    assertEquals(grades.map(({ passed }) => passed), Array(6).fill(true));
  });

  const endings = [
    [1, "rejected: prompt 1", draftReply(scriptedDraft({ ...SCRIPT, forbid: "months" }))],
    [1, "rejected: the model gave no structured answer", "Here is an idea."],
    [1, "rejected: the model's answers did not fit", draftReply({ kind: 7 })],
    [1, "cannot test this correction: Too vague", draftReply({ kind: "untestable", reason: "Too vague" })],
    [4, "outage (billing)", { status: 400, message: "Your credit balance is too low to access the Anthropic API." }],
  ];
  for (const [exit, message, reply] of endings) {
    it(`exits ${exit} and writes nothing: ${message}`, async () => {
      await using mock = await startMock(reply);
      using box = await logged(mock);
      const before = box.read(LEDGER);
      const { code, stdout, stderr } = await box.run(...DRAFT);
      assertStringIncludes(stderr, message);
      assertMatch(stdout, /^cost: \S+\n$/);
      assertEquals([code, box.read(LEDGER)], [exit, before]);
      assert(![...Deno.readDirSync(box.dir)].some(({ name }) => name === "evals"));
    });
  }

  it("refuses flags that contradict it, before spending", async () => {
    await using mock = await startMock();
    using box = await logged(mock);
    for (
      const [flags, cause] of [
        ["--draft --prompt x", "Drop --prompt"],
        ["--draft --allow-tools Bash", "Drop --allow-tools"],
        ["--draft --model sonnet", "alias"],
        ["--prompt x --forbid y --claude z", "--claude applies only with --draft"],
      ]
    ) {
      const { code, stderr } = await box.run("case", "0001", ...flags.split(" "));
      assertEquals(code, 2, flags);
      assertStringIncludes(stderr, cause);
    }
    assertEquals(mock.requests.length, 0);
  });
});
