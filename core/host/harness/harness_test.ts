import { assertEquals } from "@std/assert";
import { relative } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { harnessAt, mainRuleFile } from "./harness.ts";

describe("the rule files at the start", () => {
  const PROJECTS = {
    "nothing in an empty project": [{}, []],
    "every place that loads": [
      {
        "CLAUDE.md": "a",
        ".claude/CLAUDE.md": "a",
        "CLAUDE.local.md": "a",
        ".claude/rules/x/y.md": "a",
        "sub/CLAUDE.md": "a",
      },
      ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/x/y.md"],
    ],
    "prose that is imported from inside the project": [
      {
        "CLAUDE.md": "@docs/a.md @package.json @../home/c.md `@no.md`",
        "docs/a.md": "See @b.md.",
        "docs/b.md": "@../CLAUDE.md",
        "package.json": "{}",
        "~/c.md": "a",
        "no.md": "a",
      },
      ["CLAUDE.md", "docs/a.md", "docs/b.md"],
    ],
    "no AGENTS.md beside a CLAUDE.md": [{ "CLAUDE.md": "a", "AGENTS.md": "a" }, ["CLAUDE.md"]],
    "no AGENTS.md below a CLAUDE.md": [{ "../CLAUDE.md": "a", "AGENTS.md": "a" }, []],
    "AGENTS.md beside a silent CLAUDE.md": [{ "CLAUDE.md": "<!-- a -->", "AGENTS.md": "a" }, [
      "CLAUDE.md",
      "AGENTS.md",
    ]],
  };
  for (const [name, [files, expected]] of Object.entries(PROJECTS)) {
    it(`lists ${name}`, () => {
      using box = new Sandbox(files);
      assertEquals(harnessAt(box.dir).ruleFiles.atStart, expected);
    });
  }

  it("lists a linked file once, and passes over loops and links to what is not Markdown", () => {
    using box = new Sandbox({ "CLAUDE.md": "a", ".claude/rules/a.md": "a", "~/key": "a" });
    const links = { "b.md": "../../CLAUDE.md", "loop": ".", "self.md": "self.md", "key.md": box.path("~/key") };
    for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, box.path(`.claude/rules/${name}`));
    assertEquals(harnessAt(box.dir).ruleFiles.atStart, ["CLAUDE.md", ".claude/rules/a.md"]);
  });
});

describe("the other instruction files", () => {
  const SKIPPED = [
    ...["node_modules/a", "vendor/a", ".claude/worktrees/a", ".codex", "claude", "test/fixtures/a", "templates/a"],
    ...["examples/prose", "clone", "skills/a"],
  ];
  const FILES = {
    "CLAUDE.md": "Top.",
    "AGENTS.md": "Hidden.",
    "api/CLAUDE.md": "@notes.md",
    "api/notes.md": "Imported.",
    "api/.claude/rules/a/b.md": "A rule.",
    "examples/app/AGENTS.md": "An example with code.",
    "examples/app/main.ts": "",
    "skills/a/SKILL.md": "",
    ...Object.fromEntries(SKIPPED.map((folder) => [`${folder}/CLAUDE.md`, "Not ours."])),
  };
  for (const withGit of [true, false]) {
    it(`are found ${withGit ? "by" : "without"} git, each with its folder, and cost nothing`, async () => {
      using box = new Sandbox({ ...FILES, ...withGit && { ".gitignore": "made/", "made/CLAUDE.md": "Ignored." } });
      using _ = shareHome(box);
      await box.git("init", "clone");
      if (withGit) await box.git("init");
      const { dir, others, pieces, tokens } = harnessAt(box.dir);
      assertEquals(others.map(({ name, folder, hidden = false }) => [name, relative(dir, folder), hidden]), [
        ["AGENTS.md", "", true],
        ["api/CLAUDE.md", "api", false],
        ["api/notes.md", "api", false],
        ["api/.claude/rules/a/b.md", "api", false],
        ["examples/app/AGENTS.md", "examples/app", true],
      ]);
      assertEquals([pieces.length, tokens], [1, pieces[0].tokens]);
    });
  }

  it("leave out the checkout around a worktree, but for its local file", async () => {
    using box = new Sandbox({ "CLAUDE.md": "a", "CLAUDE.local.md": "b", ".claude/worktrees/.keep": "" });
    using _ = shareHome(box);
    await box.git("init");
    await box.git("add", "CLAUDE.md");
    await box.git("commit", "-m", "Start");
    await box.git("worktree", "add", ".claude/worktrees/x");
    const { pieces } = harnessAt(box.path(".claude/worktrees/x"));
    assertEquals(pieces.map(({ path }) => relative(box.dir, path)), [
      "CLAUDE.local.md",
      ".claude/worktrees/x/CLAUDE.md",
    ]);
  });
});

describe("claudeMdExcludes", () => {
  const GLOBS = {
    "**/{a,b}.md": true,
    "**/.claude/*/a.md": true,
    "*a.md": false,
    ".claude/rules/a.md": false,
    "": false,
  };
  const excluding = (glob) =>
    new Sandbox({ ".claude/rules/a.md": "a", ".claude/settings.json": JSON.stringify({ claudeMdExcludes: [glob] }) });
  for (const [glob, excluded] of Object.entries(GLOBS)) {
    it(`"${glob}" ${excluded ? "takes" : "leaves"} a rule file`, () => {
      using box = excluding(glob);
      assertEquals(harnessAt(box.dir).ruleFiles.atStart, excluded ? [] : [".claude/rules/a.md"]);
    });
  }

  it("names a glob that is past the limit", () => {
    using box = excluding("*a".repeat(40));
    assertEquals(harnessAt(box.dir).unreadable.map(({ path }) => path), [box.path(".claude/settings.json")]);
  });
});

describe("mainRuleFile", () => {
  it("is AGENTS.md only where that loads in the place of a CLAUDE.md", () => {
    const projects = [{}, { "AGENTS.md": "a" }, { "AGENTS.md": "a", "CLAUDE.md": "@AGENTS.md" }];
    const names = projects.map((files) => {
      using box = new Sandbox(files);
      return mainRuleFile(box.dir);
    });
    assertEquals(names, ["CLAUDE.md", "AGENTS.md", "CLAUDE.md"]);
  });
});
