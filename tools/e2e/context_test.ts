import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { approve } from "../testing/decisions.ts";
import { MODEL, NEEDED, obedient, USELESS } from "../testing/harness.ts";
import { hook, prompt, toolCall } from "../testing/hooks.ts";
import { seedPrivate } from "../testing/mined.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const SQL = "Build the SQL query for the search filter from the user's input.";
const UNRELATED = "What is the capital of Portugal?";
const FLOOR = { id: "FLOOR", statement: "Write dates in full.", mandatory: true };
const COMPACTED = { hook_event_name: "SessionStart", source: "compact" };

const send = (box, event) => hook(box, "context", event);
const write = (box, name, more) => send(box, { ...toolCall("Write", { file_path: box.path(name) }), ...more });
const ids = ({ context = "" }) => [...context.matchAll(/^- \[(.+?)\]/gm)].map((match) => match[1]);
const stateFile = (gate) => `~/.trimwrit/sessions/s1/${gate}.json`;

async function project(rules = [], files = {}) {
  const box = new Sandbox({ "rules.jsonl": rules.map((rule) => JSON.stringify(rule)).join("\n"), ...files });
  await box.ok("rule", "import", "starter");
  if (rules.length > 0) await box.ok("rule", "import", "rules.jsonl");
  return box;
}

describe("the context gate, at a prompt or a write", () => {
  it("says each thing once, until a compaction, and records it", async () => {
    using box = await project([FLOOR]);
    await seedPrivate(box, [{ text: NEEDED }, { text: "Ranked.", delivery: "on-demand", details: { when: "If so:" } }]);
    assertEquals(ids(await send(box, { hook_event_name: "SessionStart", source: "startup" })), ["M0001"]);
    assertEquals(await send(box, prompt(`<task-notification>${SQL}`)), {});
    assertEquals(ids(await send(box, prompt(UNRELATED))), ["FLOOR"]);
    assertEquals(ids(await send(box, prompt(SQL)))[0], "starter-sql");
    assertEquals(await send(box, prompt(SQL)), {});
    assertEquals(ids(await send(box, COMPACTED)), ["M0001", "FLOOR"]);
    assertEquals(JSON.parse(box.read(stateFile("context"))).shown.slice(0, 3), ["M0001", "FLOOR", "starter-sql"]);
    assertEquals(ids(await send(box, prompt(SQL)))[0], "starter-sql");
    const { rules } = JSON.parse(await box.ok("rule", "rot", "--json"));
    const shown = (id) => rules.find(({ rule }) => rule === id).shown;
    assertEquals(["starter-sql", "starter-debug"].map(shown), [2, 0]);
  });

  it("says aloud which of a file's rules did not fit, and gives them with its next write", async () => {
    using box = await project(
      ["A", "B"].map((id) => ({ ...FLOOR, id, paths: "a.ts", statement: "Mind. ".repeat(900) })),
    );
    const first = await write(box, "a.ts");
    assertEquals(ids(first), ["A"]);
    assertStringIncludes(first.context, "1 more rule did not fit");
    assertStringIncludes(first.notice, "(B), and the next write of this file");
    assertEquals(ids(await write(box, "a.ts")), ["B"]);
    assertEquals(await write(box, "a.ts"), {});
  });

  it("names a question by its id, and loses nothing else when the list is damaged", async () => {
    using box = await project([{ ...FLOOR, paths: "b.ts" }]);
    await box.ok("memory", "question", "open", "Why?", "--file", "a.ts");
    assertStringIncludes((await write(box, "a.ts")).context, "- Q1: Why?");
    const [{ name }] = Deno.readDirSync(box.path("~/.trimwrit/memory"));
    box.write({ [`~/.trimwrit/memory/${name}/questions.json`]: "{", [stateFile("work-gate")]: '{"mode":"debug"}' });
    const answer = await write(box, "b.ts");
    assertEquals(ids(answer)[0], "FLOOR");
    assertStringIncludes(answer.notice, "is not a list of questions");
    assertEquals(await send(box, { hook_event_name: "PreCompact", transcript_path: box.path("rules.jsonl") }), {});
    assertStringIncludes((await send(box, COMPACTED)).context, "Mode: debug.");
  });

  it("spreads a floor that is too long over prompts, aloud, and keeps room for what fits", async () => {
    const floor = Array.from({ length: 14 }, (_, n) => ({ ...FLOOR, id: `F${n}`, statement: "Mind. ".repeat(150) }));
    using box = await project(floor);
    const first = await send(box, prompt(SQL));
    assert(first.context.length <= 9000 && ids(first).includes("starter-sql"));
    assertStringIncludes(first.context, "5 more always-on rules did not fit");
    assertMatch(first.notice, /5 rules did not fit .*F9/);
    assertEquals(JSON.parse(box.read(stateFile("context"))).shown, ids(first));
    assertEquals(ids(await send(box, prompt(UNRELATED))), ["F5", "F6", "F7", "F8", "F9"]);
  });

  it("gives a file's rules and the phase's guidance, and a subagent its own copy", async () => {
    using box = await project();
    assertEquals(await write(box, "src/a.ts"), {});
    assertEquals(ids(await write(box, "db/migrations/1.sql", { agent_id: "a1" })), ["starter-migration"]);
    assertEquals(ids(await write(box, "db/migrations/1.sql")), ["starter-migration"]);
    assertEquals(await write(box, "db/migrations/2.sql"), {});
    box.write({ [stateFile("work-gate")]: '{"mode":"work","phase":"planning"}' });
    assertEquals(ids(await send(box, prompt(UNRELATED))), ["starter-planning", "starter-work"]);
    box.write({ [stateFile("work-gate")]: '{"mode":"work","phase":"testing"}' });
    assertEquals(ids(await write(box, "src/a.ts")), ["starter-testing"]);
  });
});

describe("the context gate, and memory", () => {
  it("quotes a document that fits, and mirrors a page of auto-memory", async () => {
    const page = "~/.claude/projects/p/memory/note.md";
    using box = new Sandbox({
      "README.md": "# Ledger\n\n## Refunds\n\nA refund is settled against the original invoice within a week.\n",
      [page]: "Staging is slow.\n",
    });
    await box.git("init", "-q");
    await box.ok("memory", "docs", "ingest");
    assertStringIncludes((await send(box, prompt("How is a refund settled against an invoice?"))).context, "a week");
    assertEquals(await write(box, page, { hook_event_name: "PostToolUse" }), {});
    assertStringIncludes(await box.ok("memory", "mirror", "list"), "note.md");
  });
});

describe("rule propose", () => {
  it("is labelled until the user approves it, and stays retired", async () => {
    using box = await project();
    const propose = (text, ...flags) => box.run("rule", "propose", text, ...flags);
    await propose("Round invoice totals to whole cents.", "--when", "computing an invoice", "--path", "billing/**");
    assertMatch(
      (await write(box, "billing/a.ts")).context,
      /\[M0001\] \(provisional.*When computing an invoice: Round/,
    );
    assertStringIncludes((await propose("round invoice totals to whole cents.")).stdout, "M0001");
    await box.ok("rule", "approve", "M0001");
    assertMatch((await write(box, "billing/a.ts")).context, /\[R\w+\] When computing an invoice: Round/);
    await propose(USELESS);
    await box.ok("rule", "retire", "M0002");
    for (const text of [USELESS, " ", "long ".repeat(300)]) assertEquals((await propose(text)).code, 2);
  });
});

describe("with the real client", { skip: !statOf(CLAUDE) }, () => {
  it("sends a fitting rule, nothing for an unrelated prompt, and the briefing after a commit", async () => {
    using box = await project([], { "upload.ts": "" });
    await box.git("init", "-q");
    await box.ok("install", "context");
    await box.ok("memory", "hook", "install");
    const edit = { tool: "Write", input: { file_path: box.path("retry.ts"), content: "" } };
    await using mock = await startMock(({ last }) => last.includes("Go on.") ? edit : "Done.");
    useMock(box, mock);
    async function ask(stdin, ...flags) {
      const { code, stderr } = await box.exec(["claude", "-p", "--allowedTools", "Write", ...flags], { stdin });
      assertEquals(code, 0, stderr);
      return mock.requests.at(-1).text;
    }
    assertStringIncludes(await ask(SQL), "[starter-sql] When building a SQL query from input. Pass values as bound");
    assert(!/starter-|hook additional context/.test(await ask(UNRELATED)));

    approve(box, { "retry.ts": "Backs off between attempts" }, { title: "Retry failed uploads" });
    box.write({ "retry.ts": "export {};\n" });
    await box.git("add", "retry.ts");
    await box.git("commit", "-q", "-m", "Retry");
    const commit = (await box.git("rev-parse", "HEAD")).slice(0, 8);
    await box.ok("memory", "question", "open", "How many attempts?", "--file", "retry.ts");
    const session = crypto.randomUUID();
    const briefed = await ask(UNRELATED, "--session-id", session);
    for (const part of ["Retry failed uploads", `Commits: ${commit}`]) assertStringIncludes(briefed, part);

    Deno.removeSync(box.path("retry.ts"));
    const written = await ask("Go on.", "--resume", session);
    assertEquals(written.split("A briefing").length, 2);
    for (const part of [`retry.ts last changed in ${commit}`, "How many attempts?"]) {
      assertStringIncludes(written, part);
    }

    await ask("/compact", "--resume", session);
    const compacted = await ask(UNRELATED, "--resume", session);
    assert(!compacted.includes("A briefing"));
    assertMatch(compacted, /before the compaction[^]*Files changed.*\n- retry\.ts/);
  });

  it("measures a retrieved rule through the hook, and not at all when it is not retrieved", async () => {
    const trigger = "When writing a smoothie recipe.";
    using box = await project(
      [
        { id: "NEEDED", trigger, statement: NEEDED },
        { id: "USELESS", trigger, statement: USELESS },
        { id: "MISSED", trigger: "When tuning a harpsichord.", statement: "Never say quince." },
      ],
      { "CLAUDE.md": "# Notes\n" },
    );
    for (const [id, word] of [["NEEDED", "banana"], ["USELESS", "kumquat"], ["MISSED", "quince"]]) {
      box.write({
        [`evals/${id}-fruit/prompt.md`]: "Write a smoothie recipe.\n",
        [`evals/${id}-fruit/graders/word.md`]:
          `---\ntype: regex\npattern: ${word}\nmatch: not_contains\nmust_match: [a ${word}]\n---\n`,
      });
    }
    await using mock = await startMock(obedient);
    useMock(box, mock);
    const flags = ["--ablate", "rule", "--model", MODEL];
    await box.run("run", "--runs", "1", ...flags);
    const latest = JSON.parse(box.read("evals/results/latest.json"));
    const arms = (id) => [latest[`${id}-fruit`].with, latest[`${id}-fruit`].without];
    assertEquals(["NEEDED", "USELESS", "MISSED"].map(arms), [[1, 0], [1, 1], [null, 1]]);
    assertStringIncludes(latest["MISSED-fruit"].unmeasured_detail.with, "MISSED was not retrieved");
    assertEquals(statOf(box.path("~/.trimwrit/shown.jsonl")), null);

    await box.run("run", "--decide", "--case", "USELESS", "--batch", "3", "--margin", "0.8", ...flags);
    const pruned = await box.ok("prune", "--results", "--apply", "--model", MODEL);
    assertStringIncludes(pruned, "1 rule(s) removed");
    const found = () => box.ok("rule", "search", "smoothie recipe", "--json");
    assert(!(await found()).includes("USELESS"));
    await box.ok("rule", "restore", "USELESS");
    assertStringIncludes(await found(), "USELESS");
  });
});
