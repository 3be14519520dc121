import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { readText } from "../../core/base/store/files.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { bash, hook, prompt, stop, toolCall } from "../testing/hooks.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { until } from "../testing/until.ts";

const GATE = "skill-keeper";
const LESSON = "Seed the database before the tests";
const BY_HAND = "\ufeff---\r\ndescription: Mine, for when I test\r\n---\r\nMy own words.\r\n";
const START = { hook_event_name: "SessionStart", source: "startup" };

const add = (name, more = {}) => ({
  action: "add",
  name,
  reason: "The user said so.",
  evidence: LESSON,
  description: "Use when the tests need rows",
  body: `Run \`make seed\` first, as ${name} has it.`,
  ...more,
});
const proposing = (...intents) => ({ tool: "StructuredOutput", input: { intents } });
const isReflector = ({ tools }) => tools.includes("StructuredOutput");

function configure(box, config) {
  box.write({ "~/.claude/trimwrit-gates.json": JSON.stringify({ [GATE]: { model: "claude-sonnet-5-5", ...config } }) });
}

/** Adds the user's words to a session's transcript, and returns its path. */
function said(box, session, content) {
  const name = `~/.claude/projects/p/${session}.jsonl`;
  const record = { type: "user", cwd: box.dir, origin: { kind: "human" }, message: { role: "user", content } };
  box.write({ [name]: `${readText(box.path(name)) ?? ""}${JSON.stringify(record)}\n` });
  return box.path(name);
}

/** Waits until detached work has left a note that holds the text. */
function noted(box, text) {
  return until(async () => (await box.exec(["grep", "-rqF", "--include=*.txt", text, box.home])).code === 0);
}

describe("learning", () => {
  it("learns a skill, lists it and archives it unused, and leaves hand-written namesakes alone", async () => {
    using box = new Sandbox({ ".claude/skills/mine/SKILL.md": BY_HAND });
    await using mock = await startMock((request) => {
      if (isReflector(request)) return proposing(add("seed-first"), add("mine"));
      const call = { tool: "Bash", input: { command: "echo seeded" } };
      return request.turn === 0 && request.text.includes(LESSON) ? { tools: [call, call] } : "Done.";
    });
    useMock(box, mock);
    configure(box, { daily_cap: 3, reflect_every: 2, probation_project: 1 });
    await box.ok("install", GATE);
    const witness = [{ hooks: [{ type: "command", command: `echo fired >> ${shellQuote(box.path("fired"))}` }] }];
    const settings = JSON.parse(readText(box.path("~/.claude/settings.json")) ?? "{}");
    settings.hooks = { ...settings.hooks, Stop: [...settings.hooks?.Stop ?? [], ...witness] };
    box.write({ "~/.claude/settings.json": JSON.stringify(settings) });
    const converse = async (stdin) => {
      const { code, stderr } = await box.exec([CLAUDE, "-p", "--allowedTools", "Bash(echo *)"], { stdin });
      assertEquals(code, 0, stderr);
      return mock.requests.findLast((request) => !isReflector(request)).text;
    };

    const token = `ghp_${"a1B2c3".repeat(6)}`;
    await converse(`${LESSON}, with ${token}, and tell ops@example.org on 415-555-0132.`);
    await noted(box, "a reflection cost");
    const [asked, ...others] = mock.requests.filter(isReflector);
    assertEquals([asked.tools, others], [["StructuredOutput"], []]);
    assertStringIncludes(asked.text, `${LESSON}, with [redacted], and tell [redacted] on [redacted].`);
    assertEquals(box.read("fired"), "fired\n", "the user's hooks ran for the conversation, and not for the reflector");
    assertMatch(await box.ok("rule", "list"), /S0001.*skill/);
    box.write({ "~/.claude/skills/seed-first/SKILL.md": BY_HAND });

    const second = await converse("Hello.");
    assertMatch(second, /Skills learned from earlier work.*\n- seed-first: Use when the tests need rows/);
    assertMatch(second, /landed add seed-first/);
    assertMatch(second, /rejected add mine \(self_produced\)/);

    assert(!/Skills learned from earlier work|landed add/.test(await converse("Hello again.")));
    assertEquals(statOf(box.path(".claude/skills/seed-first")), null);
    assertStringIncludes(box.read(".claude/skills/.archive/seed-first/SKILL.md"), "make seed");
    assertEquals(box.read(".claude/skills/mine/SKILL.md"), BY_HAND);
    assertEquals(box.read("~/.claude/skills/seed-first/SKILL.md"), BY_HAND);
  });

  it("is off without a cap, and holds the cap when sessions learn at once", async () => {
    using box = new Sandbox();
    await using mock = await startMock(proposing());
    useMock(box, mock);
    const paths = ["a", "b", "c"].map((session) => said(box, session, LESSON));
    const off = await box.run("skill", "learn");
    assertEquals([off.code, off.stderr.includes("daily_cap"), mock.requests.length], [2, true, 0]);
    configure(box, { daily_cap: 1 });
    assertEquals((await box.run("skill", "learn", "nobody")).code, 2);
    // Each in a project of its own, so that they share nothing but the cap.
    const runs = await Promise.all(
      paths.map((path) => box.run("skill", "learn", path, "--root", Deno.makeTempDirSync({ dir: box.base }))),
    );
    assertEquals([runs.map(({ code }) => code).sort(), mock.requests.length], [[0, 2, 2], 1]);
    const { stdout, stderr } = runs.find(({ code }) => code === 0);
    assertMatch(stderr + stdout, /at most 1 call to claude-sonnet-5-5.*\n.*no change\ncost: \$0\.0\d+ for 1 call/);
  });

  it("tells of a failed reflection, and keeps its window for another session's", async () => {
    using box = new Sandbox();
    await using mock = await startMock(({ n }) =>
      n === 1 ? { status: 400, message: "Your credit balance is too low" } : proposing(add("seed-first"))
    );
    useMock(box, mock);
    configure(box, { daily_cap: 5, reflect_every: 4 });
    const end = { ...stop("Done."), transcript_path: said(box, "s1", LESSON) };
    await Promise.all([1, 2, 3, 4].map(() => hook(box, GATE, bash("ls"))));
    await hook(box, GATE, end);
    await noted(box, "kept its window");
    assertMatch((await hook(box, GATE, START)).notice, /reflection failed \(.*balance/);
    assertEquals(await hook(box, GATE, START), {});

    Deno.removeSync(end.transcript_path);
    said(box, "s2", "Now something else.");
    assertStringIncludes(await box.ok("skill", "learn"), "landed add seed-first");
    assertEquals(JSON.parse(box.read(".claude/skills/seed-first/.ledger.jsonl")).session, "s1");
    assertStringIncludes(await box.ok("skill", "learn", "s2"), "no new work");
    assertEquals(mock.requests.length, 2);
  });

  it("counts under parallel hooks, and folds near-duplicates after a snapshot", async () => {
    using box = new Sandbox();
    const merge = add("one", { action: "merge", absorbs: ["two"], evidence: "first, as two has it", body: "Seed it." });
    await using mock = await startMock(({ n }) =>
      [proposing(add("one"), add("two"), add("three")), proposing(merge, { ...add("three"), action: "drop" })][n - 1] ??
        proposing()
    );
    useMock(box, mock);
    configure(box, { daily_cap: 5, curate_every: 3 });
    await box.ok("skill", "learn", said(box, "s1", LESSON));
    await Promise.all([
      prompt("/one now"),
      toolCall("Skill", { skill: "one" }),
      toolCall("Read", { file_path: box.path(".claude/skills/one/SKILL.md") }),
      bash("cat .claude/skills/one/SKILL.md"),
    ].map((event) => hook(box, GATE, event)));
    await hook(box, GATE, stop("Done."));
    await hook(box, GATE, stop("Done now.", true));
    await noted(box, "a curation cost");
    const { skills } = JSON.parse(await box.ok("skill", "review", "--json"));
    const counts = skills.map(({ name, requests, uses, views }) => [name, requests, uses, views]);
    assertEquals(counts, [["one", 1, 2, 2], ["three", 1, 0, 0]]);
    assertStringIncludes(box.read(".claude/skills/one/SKILL.md"), "Seed it.");
    assertMatch((await box.exec(["grep", "-rl", "as one has it", box.home])).stdout, /snapshots.*one\/SKILL\.md/);
    const { calls, verdicts, snapshot } = JSON.parse(await box.ok("skill", "curate", "--json"));
    assertEquals([calls, verdicts, snapshot], [1, [], null]);
    await box.ok("rule", "pin", "S0001");
    assertEquals(JSON.parse(await box.ok("skill", "curate", "--json")).calls, 0);
  });
});
