import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { TranscriptReader } from "../../core/host/transcript/read.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { comparable } from "../../core/base/verbatim.ts";
import { ARCHIVE_FOLDER } from "../../core/mine/sessions.ts";
import { makeTranscripts } from "../bench/make_transcripts.ts";
import { hook } from "../testing/hooks.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { until } from "../testing/until.ts";

const KEY = `ghp_${"a1B2".repeat(9)}`;
const REMARKS = "~/.trimwrit/remarks.jsonl";

const record = (type, fields) => ({
  type,
  uuid: crypto.randomUUID(),
  timestamp: "2026-03-01T10:00:00.000Z",
  cwd: "/gone/app/.claude/worktrees/one",
  ...fields,
});
const user = (content, fields = {}) => record("user", { message: { content }, ...fields });
const says = (text) => record("assistant", { message: { content: [{ type: "text", text }] } });
const calls = (name, input = {}) =>
  record("assistant", { message: { content: [{ type: "tool_use", id: crypto.randomUUID(), name, input }] } });
const midTurn = (prompt) =>
  record("attachment", { attachment: { type: "queued_command", prompt, origin: { kind: "human" } } });
const queued = (content) =>
  [{ operation: "enqueue", content }, { operation: "dequeue" }].map((step) => record("queue-operation", step));
const rejects = (userFeedback) =>
  user([{ type: "tool_result", tool_use_id: "t", is_error: true, content: "No." }], {
    toolDenialKind: "user-rejected",
    userFeedback,
  });

const fileOf = (session) => `~/.claude/projects/app/${session}.jsonl`;
const lines = (...records) => records.flat().map((one) => `${JSON.stringify(one)}\n`).join("");
const append = (box, session, text) => Deno.writeTextFileSync(box.path(fileOf(session)), text, { append: true });
const mine = async (box, ...args) => JSON.parse(await box.ok("mine", ...args, "--json"));
const remarks = (box) => box.read(REMARKS).trim().split("\n").map((line) => JSON.parse(line));

describe("mine scan", () => {
  it("stores, archives and sends no secret that only the whole check finds, and a quote of it still holds", async () => {
    const value = ["Otter", "4821!"].join("");
    const said = `No, never use the old login, the password for staging is \`${value}\` now.`;
    const answer = says(`I unlock it with ${value}`);
    using box = new Sandbox({ [fileOf("one")]: lines(user("Deploy."), answer, user(said), answer) });
    await mine(box, "scan");
    await mine(box, "archive");
    const material = await box.ok("mine", "distill", "--material");
    assertStringIncludes(material, "staging is `[redacted]` now");
    const stored = ["", `/${ARCHIVE_FOLDER}`].flatMap((folder) =>
      [...Deno.readDirSync(box.path(`~/.trimwrit${folder}`))].filter(({ isFile }) => isFile)
        .map(({ name }) => box.read(`~/.trimwrit${folder}/${name}`))
    );
    assertEquals([material, ...stored].filter((text) => text.includes(value)), []);
    assertEquals(comparable(said), remarks(box)[0].text);
  });

  it("keeps, and no longer offers, the client's text that an earlier version stored", async () => {
    using box = new Sandbox({ [fileOf("one")]: lines(user("Go."), says("Done."), user("No, never use tabs.")) });
    await mine(box, "scan");
    const [own] = remarks(box);
    const texts = [
      "Implement the following plan:\n\nNever retry.",
      "Operation stopped by hook: never",
      '{"task_id":"a","b":1}',
    ];
    box.write({ [REMARKS]: lines(own, texts.map((text, n) => ({ ...own, id: `old${n}`, text }))) });
    assertEquals([(await mine(box, "scan")).pending, remarks(box).length], [1, 4]);
  });

  it("counts each remark once, in every channel, and no machine's", async () => {
    const original = [
      [user("Add an export button."), calls("Edit", { file_path: "a.ts" }), says(`Done, with ${KEY}.`)],
      [...queued(`No, take ${KEY} out.`), user(`No, take ${KEY} out.`), says("Right.")],
      [midTurn("Never edit the lock file."), user("Never edit the lock file."), calls("Bash")],
      [rejects("the staging one"), says("Yes."), ...queued("Stop adding comments."), says("Yes.")],
      [user("Never do this.", { isMeta: true }), user("Never guess.", { isSidechain: true })],
    ].flat();
    using box = new Sandbox({
      [fileOf("first")]: lines(original),
      [fileOf("fork")]: lines(original, user("Now the import.")),
      [fileOf("print")]: lines(queued("Never lie."), user("Never lie.", { promptSource: "sdk" }), says("Yes.")),
    });
    const status = await mine(box, "status");
    assertEquals([status.prompts, status.candidates, statOf(box.path("~/.trimwrit"))], [6, 4, null]);
    assertEquals(await mine(box, "scan"), status);
    assertEquals(remarks(box).map(({ text }) => text), [
      "No, take [redacted] out.",
      "Never edit the lock file.",
      "the staging one",
      "Stop adding comments.",
    ]);
    const [{ before, project_name }] = remarks(box);
    assertEquals([before, project_name], [{ text: "Done, with [redacted].", tools: ["Edit"], files: ["a.ts"] }, "app"]);
  });

  it("reads only new bytes, remembers across scans, and copes with a replaced file", async () => {
    const wish = "Put helper functions below their callers.";
    using box = new Sandbox({ [fileOf("s")]: `${lines(user(wish), says(KEY))}{broken\n` });
    await mine(box, "scan");
    assert(!box.read("~/.trimwrit/scanned.jsonl").includes(KEY));
    const more = lines(user(wish));
    append(box, "s", more.slice(0, 30));
    assertEquals((await mine(box, "scan")).skipped, { malformed: 1, oversized: 0, torn: 1, unreadable: 0 });
    append(box, "s", more.slice(30));
    assertEquals((await mine(box, "scan")).bytes_read, more.length);
    assertEquals(remarks(box).map(({ signals }) => signals), [["repeat", "statement"]]);
    for (const text of [`Never do that. ${"Ever. ".repeat(300)}`, "Never this."]) {
      box.write({ [fileOf("s")]: lines(user(text)) });
      assertEquals((await mine(box, "scan")).new, 1);
    }
    Deno.removeSync(box.path("~/.trimwrit/scanned.jsonl"));
    const { prompts, new: added } = await mine(box, "scan");
    assertEquals([prompts, added], [4, 0]);
  });

  it("counts what it cannot read, and sends that to distill after the ranked candidates", async () => {
    const said = ["Ti ho detto che questo non va.", "The page is blank now.", "From now on, sort the imports."];
    using box = new Sandbox({ [fileOf("s")]: lines(...said.map((text) => [says("Done."), user(text)])) });
    const { candidates, unread, pending } = await mine(box, "scan");
    assertEquals([candidates, unread, pending], [2, 1, 3]);
    assertStringIncludes(await box.ok("mine", "scan"), "1 prompt in a language that the scan cannot read");
    assertEquals(remarks(box).sort((a, b) => a.score - b.score).map(({ text }) => text), said);
    assertStringIncludes(await box.ok("mine", "distill", "--material"), said[0]);
  });

  it("counts a synthetic history exactly, under two scans at once", async () => {
    using box = new Sandbox();
    const truth = makeTranscripts(box.path("~/.claude"), 4);
    const [one, other] = await Promise.all([mine(box, "scan"), mine(box, "scan")]);
    assertEquals([one.prompts, other.prompts], [truth.prompts.length, truth.prompts.length]);
    assertEquals(remarks(box).length, one.new + other.new);
  });

  it("runs for the session that ends, through the capture gate", async () => {
    using box = new Sandbox({ [fileOf("s")]: lines(user("Never push.")), [fileOf("t")]: lines(user("Never pull.")) });
    const event = { hook_event_name: "SessionEnd", transcript_path: box.path(fileOf("s")) };
    assertEquals(await hook(box, "capture", event), {});
    await until(() => statOf(box.path("~/.trimwrit/scanned.jsonl")));
    assertEquals(remarks(box).map(({ text }) => text), ["Never push."]);
  });

  it("records a failure of the capture gate's scan, and warns of it", async () => {
    using box = new Sandbox({ [fileOf("s")]: lines(user("Never push.")), [`${REMARKS}/in-the-way`]: "" });
    await hook(box, "capture", { hook_event_name: "SessionEnd", transcript_path: box.path(fileOf("s")) });
    const log = "~/.trimwrit/hook-health.jsonl";
    await until(() => statOf(box.path(log))?.size);
    const { hook: gate, outcome, detail } = JSON.parse(box.read(log));
    assertEquals([gate, outcome], ["capture", "crash"]);
    assertStringIncludes(detail, "directory");
    Deno.removeSync(box.path(REMARKS), { recursive: true });
    assertStringIncludes((await box.run("mine", "scan")).stderr, "the capture gate failed");
    assertEquals(remarks(box).length, 1);
  });
});

describe("mine archive", () => {
  it("keeps cited sessions, redacted and readable, and loses nothing when one is replaced", async () => {
    const first = user(`Never print\n${KEY}`);
    using box = new Sandbox({
      [fileOf("cited")]: lines(first, calls("mcp__db__open", { password: "correct horse" })),
      [fileOf("calm")]: lines(user("Add a button.")),
    });
    const copy = "~/.trimwrit/archive/cited.jsonl";
    await mine(box, "scan");
    assertEquals((await mine(box, "archive")).archived, 1);
    assert(!/ghp_|horse/.test(box.read(copy)));
    assertEquals(statOf(box.path(copy)).mode & 0o777, 0o600);
    const more = lines(user("Second."));
    append(box, "cited", more);
    assertEquals((await mine(box, "archive")).bytes, more.length);
    box.write({ [fileOf("cited")]: lines(first, user("Third.")) });
    assertEquals((await mine(box, "archive", "--all")).archived, 2);
    const prompts = [...new TranscriptReader(box.path(copy))].filter(({ kind }) => kind === "prompt");
    assertEquals(prompts.map(({ text }) => text), ["Never print\n[redacted]", "Second.", "Third."]);
  });
});

describe("the reports", () => {
  const release = () => [
    user("Prepare the weekly release notes"),
    ...["Bash", "WebFetch", "Write", "Bash"].map((name) => calls(name)),
  ];
  const loop = () => [user("Fix it"), calls("Read"), calls("Edit"), calls("Bash")];

  it("finds a workflow in clean turns only, once across forks", async () => {
    const twice = lines(release(), release(), loop(), loop(), loop());
    using box = new Sandbox({
      [fileOf("a")]: twice,
      [fileOf("fork")]: twice,
      [fileOf("b")]: lines(release(), user("That is wrong."), release(), user("[Request interrupted by user]")),
      [fileOf("c")]: lines(release()),
    });
    assertEquals((await mine(box, "workflows")).workflows, [
      { steps: ["Bash", "WebFetch", "Write", "Bash"], occurrences: 3, sessions: 2, projects: ["app"] },
    ]);
  });

  it("counts what fires, and names what never does", async () => {
    const typed = user("<command-message>ship</command-message>\n<command-name>/ship</command-name>");
    const session = lines(typed, calls("Skill", { skill: "ship" }), calls("Task", { subagent_type: "critic" }));
    using box = new Sandbox({
      [fileOf("a")]: session,
      [fileOf("fork")]: session,
      [fileOf("a/subagents/agent-1")]: lines({ ...calls("Grep"), isSidechain: true }),
      ".claude/skills/ship/SKILL.md": "",
      "~/.claude/skills/idle/SKILL.md": "",
      ".claude/agents/review.md": "\uFEFF---\r\nname: critic\r\n---\r\n",
    });
    const { skills, agents, tools, never_fired } = await mine(box, "usage");
    const counts = [...skills, ...agents, ...tools].map(({ name, uses }) => `${name} ${uses}`);
    assertEquals(counts, ["ship 2", "critic 1", "Agent 1", "Grep 1", "Skill 1"]);
    assertEquals(never_fired, { skills: ["idle"], agents: [] });
    assertStringIncludes(await box.ok("mine", "impact"), "no conclusion");
  });
});
