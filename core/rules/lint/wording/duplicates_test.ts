import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintFiles } from "../../../../tools/testing/lint.ts";

const RULE = "Give every queue a name in the plural.";
const SECTION = "## Tone\n\n- Answer in plain words.\n- Lead with the result.";
const COMMANDS = "```sh\ngit fetch # news\ngit status\ngit log\n```";

async function found(kind, files) {
  const { findings } = await lintFiles(typeof files === "string" ? { "CLAUDE.md": files } : files);
  return findings.filter((finding) => finding.kind === kind)
    .map(({ file, line, end, fix }) =>
      `${file.replace(/^.*home(?=.\.claude)/, "~").replaceAll("\\", "/")}:${line}${end ? `-${end}` : ""}${
        fix ? " cut" : ""
      }`
    );
}

describe("duplicate", () => {
  const CASES = {
    "behind a label": [`# A\n- **Naming:** ${RULE}\n# B\n- ${RULE}`, "CLAUDE.md:4 cut"],
    "with a label that a cut would lose": [`# A\n- ${RULE}\n# B\n- **Naming:** ${RULE}`, "CLAUDE.md:4"],
    "a section": [`# A\n${SECTION}\n\n# B\n${SECTION}\n`, "CLAUDE.md:8-11 cut"],
    "a second list of commands": [`# Commands\n${COMMANDS}\n# Start\n${COMMANDS}`, "CLAUDE.md:8-12"],
    "the only item of a lead-in": [`- ${RULE}\n\nNotes:\n- ${RULE}`, "CLAUDE.md:4"],
    "a rule file": [{ "CLAUDE.md": RULE, ".claude/rules/a.md": RULE }, ".claude/rules/a.md:1 cut"],
    "a subfolder": [{ "CLAUDE.md": RULE, "jobs/CLAUDE.md": RULE }, "jobs/CLAUDE.md:1 cut"],
    "what other agents read": [{ "CLAUDE.md": `@AGENTS.md\n\n${RULE}`, "AGENTS.md": RULE }, "CLAUDE.md:3 cut"],
    "the user's file": [{ "CLAUDE.md": RULE, "~/.claude/CLAUDE.md": RULE }, "~/.claude/CLAUDE.md:1"],
    "an ignored file": [{ "CLAUDE.md": RULE, ".gitignore": "/CLAUDE.md", "a/CLAUDE.md": RULE }, "a/CLAUDE.md:1"],
    "not a section that is commented out": [`# A\n\n<!--\n${SECTION}\n\n## Old\n-->\n\n${SECTION}\n`],
    "not one in an indented comment": [`# A\n\n  <!--\n${SECTION}\n\n## Old\n-->\n\n${SECTION}\n`],
    "not two labels": [`- **Mail:** ${RULE}\n- **Jobs:** ${RULE}`],
    "not two packages": [{ "CLAUDE.md": `# Mail\n${SECTION}\n# Jobs\n${SECTION}`, "mail/a": "", "jobs/a": "" }],
    "not two topics": [`# Mail\n- ${RULE}\n# Jobs\n- ${RULE}`],
    "not two procedures": ["# Release\n- Always sign the new tag.\n# Hotfix\n- Always sign the new tag."],
    "not two subfolders": [{ "a/CLAUDE.md": RULE, "b/CLAUDE.md": RULE }],
    "not a file that is not loaded": [{ "CLAUDE.md": RULE, "AGENTS.md": RULE }],
  };
  for (const [name, [files, ...expected]] of Object.entries(CASES)) {
    it(name, async () => assertEquals(await found("duplicate", files), expected));
  }
});

describe("contradiction", () => {
  for (
    const [first, later, clash] of [
      ["Write comments in German.", "Write comments in Dutch.", true],
      ["Always squash your commits.", "Don't squash your commits.", true],
      ["Use classes, not closures.", "Prefer closures over classes.", true],
      ["Indent with tabs.", "Indent with 2 spaces.", true],
      ["Indent with spaces.", "Indent with 2 spaces.", false],
      ["Write comments in German.", "Write commits in Dutch.", false],
      ["Use pnpm.", "In the old folder, use npm.", false],
      ["Never use mocks.", "Use mocks. This is the exception for the clock.", false],
      ["Never use npm.", "Never use yarn.", false],
      ["Always use pnpm.", "Be brief.\n# Legacy\n- Always use npm.", false],
    ]
  ) {
    it(`${clash}: ${first} ${later}`, async () => {
      assertEquals(await found("contradiction", `- ${first}\n- ${later}\n`), clash ? ["CLAUDE.md:2"] : []);
    });
  }

  it("shows both lines, and lets a subfolder or a personal file differ", async () => {
    const { findings } = await lintFiles({ "CLAUDE.md": "Use pnpm.", ".claude/rules/a.md": "Use yarn." });
    assertMatch(findings[0].message, /"Use yarn\." contradicts CLAUDE\.md:1, "Use pnpm\."/);
    const files = { "CLAUDE.md": "Use pnpm.", "old/CLAUDE.md": "Use yarn.", "CLAUDE.local.md": "Use bun." };
    assertEquals(await found("contradiction", files), []);
  });
});
