import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const RULE = "Install packages with pnpm, never with npm.";
const WORDS = "no, that's wrong. From now on don't use npm here, we install with pnpm";
const SECRET = `ghp_${"a1B2".repeat(9)}`;
const CANDIDATE = {
  rule: RULE,
  scope: "project",
  quotes: [{ session: "first", quote: "don't use npm here ... install with pnpm" }],
  case: {
    prompt: "Which command gets lodash into this repo?",
    good: "pnpm add lodash",
    bad: "npm install lodash",
    require: "pnpm (add|i)",
  },
};

function converse(box, session, words, timestamp = "2020-01-01T00:00:00Z") {
  const records = [["assistant", "I will always reach for yarn first."], ["user", words]].map(([type, text], at) => {
    const message = { role: type, content: [{ type: "text", text }] };
    return `${
      JSON.stringify({ type, uuid: `${session}-${at}`, sessionId: session, cwd: box.dir, timestamp, message })
    }\n`;
  });
  box.write({ [`~/.claude/projects/p/${session}.jsonl`]: records.join("") });
}

async function ingest(box, candidates) {
  const { stdout, stderr } = await box.exec([...box.program, "mine", "ingest", "-", "--json"], {
    stdin: JSON.stringify(candidates),
  });
  assert(stdout, stderr);
  return JSON.parse(stdout).results;
}

const quoting = (quote, session = "first", rule = RULE) => ({ rule, evidence: [{ session, quote }] });

describe("mine ingest", () => {
  it("takes what a scan stored, after the transcript is gone", async () => {
    using box = new Sandbox();
    await box.git("init", "-q");
    const others = [
      "No, I told you never to use npm in this repo.",
      "From now on put the tests beside the source.",
      "Never rename a public function without asking.",
      "That is wrong, we use tabs in the Makefile.",
    ];
    converse(box, "first", WORDS);
    others.forEach((words, at) => converse(box, `other${at}`, words));
    await box.ok("mine", "scan");
    Deno.removeSync(box.path("~/.claude/projects"), { recursive: true });
    const material = await box.ok("mine", "distill", "--material");
    for (const words of [WORDS, ...others]) assertStringIncludes(material, words);
    const results = await ingest(box, [CANDIDATE, quoting("use npm here"), quoting("always reach for yarn")]);
    assertEquals(results.map(({ outcome }) => outcome), ["accepted", "rejected", "rejected"]);
    assertStringIncludes(await box.ok("rule", "list"), RULE);
  });

  it("rejects what the user did not say", async () => {
    using box = new Sandbox();
    converse(box, "first", WORDS);
    const table = [
      [quoting("Don't use NPM here"), "not verbatim"],
      [quoting("always reach for yarn"), "did not type"],
      [quoting("pnpm"), "too slight"],
      [quoting("use npm here"), "negation"],
      [quoting("we install with pnpm", "gone"), "no transcript"],
      [{ rule: RULE }, "no quote"],
    ];
    const results = await ingest(box, table.map(([candidate]) => candidate));
    table.forEach(([, reason], at) => assertStringIncludes(results[at].notes[0], reason));
    assert(results.every(({ outcome }) => outcome === "rejected"));
  });

  it("tells new rules from repeats, violations and conflicts, and counts each once", async () => {
    using box = new Sandbox();
    converse(box, "first", WORDS);
    converse(box, "older", "we install with pnpm");
    converse(box, "later", "again: we install with pnpm", "2999-01-01T00:00:00Z");
    converse(box, "turned", "go back to npm for installs", "2999-01-02T00:00:00Z");
    const file = [
      CANDIDATE,
      quoting("we install with pnpm", "older"),
      quoting("we install with pnpm", "later"),
      quoting("go back to npm", "turned", "Install packages with npm, never with pnpm."),
      { ...CANDIDATE, rule: "Ask before choosing a tool.", scope: "global" },
      { ...CANDIDATE, rule: "Keep one lock file.", case: { ...CANDIDATE.case, require: "yarn" } },
    ];
    assertEquals((await ingest(box, file)).map(({ outcome, rule }) => `${outcome} ${rule.id} ${rule.status}`), [
      "accepted M0001 live",
      "repeat M0001 live",
      "violation M0001 live",
      "conflict M0001 live",
      "accepted M0002 proposed",
      "accepted M0003 proposed",
    ]);
    const stored = () =>
      ["evidence.jsonl", "mined/.trimwrit/ledger.jsonl"].map((name) => box.read(`~/.trimwrit/${name}`));
    const before = stored();
    assert((await ingest(box, file)).every(({ outcome }) => outcome === "known"));
    assertEquals(stored(), before);

    Deno.removeSync(box.path("~/.claude/projects/p/older.jsonl"));
    assertStringIncludes(await box.ok("mine", "verify"), "5 verified, 1 expired, 0 failed");
    converse(box, "later", "something else");
    assertEquals((await box.run("mine", "verify")).code, 1);
  });

  it("dates a rule from when it went live, which approving it does not change", async () => {
    using box = new Sandbox();
    converse(box, "first", WORDS);
    converse(box, "waiting", "we install with pnpm", "2021-06-01T00:00:00Z");
    await ingest(box, [{ ...CANDIDATE, scope: "global" }]);
    const ledger = "~/.trimwrit/mined/.trimwrit/ledger.jsonl";
    const backdate = (year) =>
      box.write({
        [ledger]: box.read(ledger).replace(/"at": ?"(?!202[0-2])[^"]*"/g, `"at":"${year}-01-01T00:00:00+0000"`),
      });
    backdate(2021);
    await box.ok("rule", "scope", "M0001", "project");
    backdate(2022);
    const starts = async () => JSON.parse(await box.ok("mine", "impact", "--json")).windows.map(({ at }) => at);
    assertEquals(await starts(), ["2022-01-01T00:00:00.000Z"]);
    assertEquals((await ingest(box, [quoting("we install with pnpm", "waiting")]))[0].outcome, "repeat");
    await box.ok("rule", "approve", "M0001");
    assertEquals(await starts(), ["2022-01-01T00:00:00.000Z"]);
  });
});

describe("mine distill", () => {
  it("stops at an outage, then turns a remark into a live rule without sending its secret", async () => {
    using box = new Sandbox();
    let reply = { status: 400, message: "Your credit balance is too low to access the Anthropic API." };
    await using mock = await startMock([() => reply, "done"]);
    useMock(box, mock);
    converse(box, "first", `${WORDS}. The token is ${SECRET}`);
    await box.ok("mine", "scan");
    const distill = () => box.run("mine", "distill", "--model", "claude-sonnet-4-5");
    assertEquals((await distill()).code, 4);

    reply = { tool: "StructuredOutput", input: { candidates: [CANDIDATE] } };
    const { stdout, stderr } = await distill();
    assertStringIncludes(stderr, "at most 1 call");
    assertStringIncludes(stdout, "accepted as M0001 (project, live)");
    assertStringIncludes(stdout, "cost: $");
    assert(mock.requests.some(({ text }) => text.includes(WORDS)));
    assert(mock.requests.every(({ text }) => !text.includes(SECRET)));
    assertStringIncludes(await box.ok("mine", "distill", "--material"), "no remarks");
  });
});
