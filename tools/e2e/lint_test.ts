import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const report = async (box, ...flags) => JSON.parse((await box.run("lint", "--json", ...flags)).stdout);
const places = ({ findings }) => findings.map(({ file, line, kind }) => `${file}:${line} ${kind}`);
const memoryOf = (box) => `~/.claude/projects/${box.dir.replace(/[^A-Za-z0-9]/g, "-")}/memory/MEMORY.md`;

describe("lint", () => {
  const skill = (more = "") => `---\nname: NAME\ndescription: MARK\n${more}---\nThe body.\n`;
  const HARNESSES = {
    "a full harness": {
      "CLAUDE.md": "MARK See @1.md. (@paren.md) `@code.md` @../out.md @pic.png @data.json",
      ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.md`, `MARK @${n + 1}.md`])),
      ...Object.fromEntries(
        ["paren.md", "code.md", "../out.md", "pic.png", "data.json", "AGENTS.md", "CLAUDE.local.md", "sub/CLAUDE.md"]
          .concat("../CLAUDE.md", "../.claude/rules/a.md", ".claude/rules/a/b.md", ".claude/rules/off.md", "~/mine.md")
          .map((name) => [name, "MARK"]),
      ),
      ".claude/settings.json": '{"claudeMdExcludes": ["**/{off,no}.md", "*b.md"]}',
      ".claude/rules/broken.md": "---\npaths:\n  - **/*.ts\n---\nMARK",
      ".claude/rules/mended.md": "---\npaths: **/*.ts\n---\nMARK",
      ".claude/rules/later.md": "---\npaths: src/**\n---\nMARK @../../with-later.md",
      "with-later.md": "MARK",
      "~/.claude/CLAUDE.md": "MARK @~/mine.md",
      "~/.claude/skills/same/SKILL.md": skill(),
      ".claude/skills/same/SKILL.md": skill(),
      ".claude/skills/own/SKILL.md": skill(),
      ".claude/skills/hidden/SKILL.md": skill("disable-model-invocation: true\n"),
      "../.claude/skills/above/SKILL.md": skill(),
      ".claude/commands/a/b.md": skill(),
      ".claude/agents/c.md": skill(),
    },
    "the fallback": {
      "CLAUDE.md": "<!-- MARK -->",
      "AGENTS.md": "MARK",
      "../AGENTS.md": "MARK",
      "~/.claude/CLAUDE.md": "MARK",
    },
  };
  for (const [title, files] of Object.entries(HARNESSES)) {
    it(`lists what the real client sends of ${title}`, async () => {
      using box = new Sandbox();
      const entries = Object.entries({ ...files, [memoryOf(box)]: "MARK" });
      for (const [n, [name, text]] of entries.entries()) {
        box.write({ [name]: text.replace("MARK", `mark${n}x`).replace("NAME", `name${n}`) });
      }
      await box.git("init");
      await using mock = await startMock();
      useMock(box, mock);
      await box.exec(["claude", "-p", "hello"]);
      const request = JSON.stringify(mock.requests.map(({ body }) => body));
      const sent = entries.filter((_, n) => request.includes(`mark${n}x`)).map(([name]) => box.path(name));
      assert(sent.length > 3);
      const { pieces } = await report(box);
      assertEquals(pieces.filter(({ always }) => always).map(({ path }) => path).sort(), sent.sort());
    });
  }

  it("moves text to where the real client finds it when it is needed", async () => {
    const step = "Write the notes from the merged pull requests, tag the commit, and wait until the pipeline is green.";
    const rule =
      "- Buttons in `web/` take their colours from the theme, and their spacing from the scale of the design.";
    using box = new Sandbox({
      "CLAUDE.md": `# Shop\n\nBe brief.\n\n## Releasing\n\n${step}\n\n${step.replace("notes", "post")}\n\n` +
        `## Web\n\n${rule}\n${rule.replace("Buttons", "Tables")}\n`,
      "web/page.ts": "export {};\n",
    });
    await box.git("init");
    await box.ok("trim", "--budget", "0", "--take", "move", "--apply");
    const calls = [
      { tool: "Read", input: { file_path: box.path("web/page.ts") } },
      { tool: "Skill", input: { skill: "releasing-guide" } },
    ];
    const sent = [];
    await using mock = await startMock(({ body }) => {
      const text = JSON.stringify(body);
      sent.push(["Use for this job: Releasing", rule, step].map((words) => text.includes(words)));
      return calls.shift() ?? "Done.";
    });
    useMock(box, mock);
    await box.exec(["claude", "-p", "hello", "--allowedTools", "Read,Skill"]);
    assertEquals(sent, [[true, false, false], [true, true, false], [true, true, true]]);
  });

  it("quotes no secret, since a finding can end up in a public log", async () => {
    const rule = "Bash(PGPASSWORD=swordfish psql:*)";
    using box = new Sandbox({ ".claude/settings.json": JSON.stringify({ permissions: { allow: [rule, rule] } }) });
    assertStringIncludes((await box.run("lint", "--github")).stdout, "Bash(PGPASSWORD=[redacted] psql:*)");
  });

  it("exits 0 on a sound harness, and calls its figure an estimate", async () => {
    using box = new Sandbox({ "CLAUDE.md": `<!-- free -->\n${"x".repeat(47)}` });
    assertStringIncludes(await box.ok("lint"), "About 20 tokens on every request (an estimate");
  });

  it("exits 1 on findings, knows the installed gates, and skips kinds", async () => {
    using box = new Sandbox({ "CLAUDE.md": "\uFEFF- Write clean code.\r\n- Never use em dashes.\r\n" });
    await box.ok("install", "no-em-dash");
    assertEquals(places(await report(box)), ["CLAUDE.md:1 vague", "CLAUDE.md:2 enforced"]);
    assertEquals((await box.run("lint")).code, 1);
    await box.ok("lint", "--skip", "vague,enforced");
    assertStringIncludes((await box.run("lint", "--skip", "vage")).stderr, "Did you mean vague?");
  });

  it("takes no gate to enforce a rule while it only warns, or Codex has not trusted it", async () => {
    using box = new Sandbox({ "CLAUDE.md": "- Never use em dashes.\n" });
    await box.ok("install", "no-em-dash");
    assertEquals(places(await report(box)), ["CLAUDE.md:1 enforced"]);
    box.write({ "~/.claude/trimwrit-gates.json": '{"no-em-dash": {"mode": "warn"}}' });
    assertEquals(places(await report(box)), []);

    using codex = new Sandbox({ "AGENTS.md": "- Never use em dashes.\n" });
    await codex.ok("install", "no-em-dash", "--host", "codex");
    assertEquals(JSON.parse(await codex.ok("lint", "--host", "codex", "--json")).findings, []);
  });

  it("takes no gate to enforce a rule when the client would not start it", async () => {
    using box = new Sandbox({ "CLAUDE.md": "- Never use em dashes.\n" });
    await box.ok("install", "no-em-dash", "--scope", "project");
    const [file, settings] = [".claude/settings.json", JSON.parse(box.read(".claude/settings.json"))];
    box.write({ [file]: JSON.stringify({ ...settings, disableAllHooks: true }) });
    assertEquals(places(await report(box)), []);
    box.write({ [file]: JSON.stringify({ ...settings, disableAllHooks: "false" }) });
    assertEquals(places(await report(box)), [`${file}:1 unreadable`]);
  });

  it("writes annotations from the top of the repository, escaped", async () => {
    using box = new Sandbox({ "app/.claude/rules/a,b:c.md": "@./100%.md" });
    await box.git("init");
    const { stdout } = await box.run("lint", "--github", "--root", "app");
    const start = "::warning file=app/.claude/rules/a%2Cb%3Ac.md,line=1,title=trimwrit dead-import::@./100%25.md loads";
    assertStringIncludes(stdout, start);
    assertStringIncludes(stdout, ".%0ACorrect");
    assertEquals(stdout.trimEnd().split("\n").length, 1);
  });

  it("exits 3 over a budget, and 2 on a bad one", async () => {
    const text = "x".repeat(47);
    using box = new Sandbox({ "CLAUDE.md": text, "~/.claude/rules/a.md": text, "~/.claude/rules/b/c.md": text });
    const limits = { "CLAUDE.md": 20, "~/.claude/rules": 39, "MEMORY.md": 20, "~/.claude/CLAUDE.md": 0 };
    box.write({ [memoryOf(box)]: text, ".trimwrit/budget.json": JSON.stringify(limits) });
    const { budgets } = await report(box);
    assertEquals(budgets.map(({ tokens, over }) => [tokens, over]), [[20, false], [40, true], [20, false], [0, false]]);
    assertEquals((await box.run("lint")).code, 3);
    box.write({ ".trimwrit/budget.json": '{"CLAUDE.md": "2k"}' });
    const { code, stderr } = await box.run("lint");
    assertEquals(code, 2);
    assertStringIncludes(stderr, "CLAUDE.md: a limit is a whole number");
  });

  it("keeps integrate from growing a file past its budget, and lets it shrink one", async () => {
    using box = new Sandbox({ "CLAUDE.md": "# Rules\n", ".trimwrit/budget.json": '{"CLAUDE.md": 10}' });
    for (const words of ["no emoji", "I said no emoji"]) await box.ok("log", words, "--tag", "emoji");
    await box.ok("case", "0001", "--prompt", "Write a release note.", "--forbid", "tada");
    const integrate = (rule) => box.run("integrate", "0001", "--rule", rule);
    const ledger = box.read(".trimwrit/ledger.jsonl");
    assertEquals((await integrate("Never use emoji in release notes.")).code, 3);
    assertEquals([box.read("CLAUDE.md"), box.read(".trimwrit/ledger.jsonl")], ["# Rules\n", ledger]);
    box.write({ ".trimwrit/budget.json": '{"CLAUDE.md": 30}' });
    assertEquals((await integrate("Never use emoji in release notes.")).code, 0);
    box.write({ ".trimwrit/budget.json": '{"CLAUDE.md": 1}' });
    assertEquals((await integrate("No emoji.")).code, 0);
  });
});
