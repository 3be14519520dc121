import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintFiles } from "../../../../tools/testing/lint.ts";

const RULE = "Label each button.\n";
const HEAD = "---\nname: ship\ndescription: Ships it.\n---\nTag it.\n";
const guide = (word) => Array.from({ length: 20 }, (_, n) => `${word} ${n}.\n`).join("\n");

async function found(files, wanted) {
  const { findings } = await lintFiles({ "src/a.ts": "", ...files });
  return findings.filter(({ kind }) => kind === wanted).map(({ file, line }) => `${file}:${line}`);
}

describe("file-never-loaded", () => {
  const UNLOADED = [
    { "claude.md": RULE },
    { ".claude/Claude.md": RULE },
    { ".claude/rules/web/ui.mdc": RULE },
    { ".claude/skills/ship.md": HEAD },
    { ".claude/skills/ship/skill.md": HEAD },
    { ".claude/skills/ops/ship/SKILL.md": HEAD },
    { ".claude/agents/a.md": "---\ndescription: Ships it.\n---\n" },
    { ".claude/agents/a.md": "---\r\nname: a\r\n---\r\n" },
    { ".claude/agents/a.md": `\n${HEAD}` },
    { "CLAUDE.md": "AGENTS.md", "AGENTS.md": RULE },
    { "AGENTS.md": RULE, "CLAUDE.md": "Use tabs." },
    { "web/AGENTS.md": RULE, "CLAUDE.md": "@AGENTS.md", "AGENTS.md": "# AGENTS.md\nUse tabs." },
  ];
  for (const files of UNLOADED) {
    it(`finds the first of ${JSON.stringify(files)}`, async () => {
      assertEquals(await found(files, "file-never-loaded"), [`${Object.keys(files)[0]}:1`]);
    });
  }

  const SOUND = {
    "a skill's other files": {
      ".claude/skills/README.md": HEAD,
      ".claude/skills/notes.md": RULE,
      ".claude/skills/ship/SKILL.md": HEAD,
      ".claude/skills/ship/more/SKILL.md": HEAD,
    },
    "pages beside agents": { ".claude/agents/README.md": "---\ntools: x\n---\n", ".claude/agents/shared.md": RULE },
    "a rule with a twin": { ".claude/rules/a.mdc": RULE, ".claude/rules/a.md": RULE },
    "a file that is pointed to": { "CLAUDE.md": "Read .claude/rules/a.mdc first.", ".claude/rules/a.mdc": RULE },
    "AGENTS.md alone": { "AGENTS.md": RULE, "web/AGENTS.md": "Use tabs." },
    "an imported AGENTS.md": { "CLAUDE.md": "@AGENTS.md", "AGENTS.md": RULE },
    "a copy": { "CLAUDE.md": `# Claude\n${RULE}`, "AGENTS.md": `# Agents\n${RULE}` },
    "a pointer to AGENTS.md": { "CLAUDE.md": "Read `AGENTS.md` first.", "AGENTS.md": RULE },
    "a pointer to CLAUDE.md": { "CLAUDE.md": RULE, "AGENTS.md": "See CLAUDE.md." },
    "a file for another agent": { "CLAUDE.md": RULE, "AGENTS.md": "# Notes for Codex\nUse tabs." },
    "a guide for each client": { "CLAUDE.md": guide("One"), "AGENTS.md": guide("Two") },
  };
  for (const [title, files] of Object.entries(SOUND)) {
    it(`leaves alone ${title}`, async () => assertEquals(await found(files, "file-never-loaded"), []));
  }
});

describe("scope-ignored", () => {
  const HEADS = {
    "---\nglobs: src/**\n---": 2,
    "---\ndescription: UI\napplyTo:\n  - 'src/**'\n---": 3,
    "---\nPaths: src/**\n---": 2,
    "\n---\npaths: src/**\n---": 3,
    "<!-- shared -->\n---\npaths: src/**\n---": 3,
    "---\npaths:\n  - **/*.ts\n---": 2,
    '---\npaths: "src/**", "lib/**"\n---': 2,
    "---\npaths:src/**\n---": 2,
    "---\npaths: src/**": 2,
    "---\npaths: **/*.ts\n---": null,
    '---\ndescription: a: b\npaths:\n\t- "src/**"\n---': null,
    "---\nglobs: src/**\npaths: src/**\n---": null,
    "---\nglobs: src/**\nalwaysApply: true\n---": null,
    '---\nglobs: "**/*"\n---': null,
    '---\npaths: "**"\n---': null,
    "Start a rule so:\n```\n---\npaths: src/**\n---\n```": null,
  };
  for (const [head, line] of Object.entries(HEADS)) {
    it(`${line ? "finds" : "leaves alone"} ${JSON.stringify(head)}`, async () => {
      const files = { ".claude/rules/ui.md": `${head}\n${RULE}` };
      assertEquals(await found(files, "scope-ignored"), line ? [`.claude/rules/ui.md:${line}`] : []);
    });
  }
});
