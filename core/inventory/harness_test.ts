import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { harnessAt } from "./harness.ts";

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
