import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { hookSettings, marks, PROMPT, startReplay, writeScript } from "../testing/replay.ts";

const RULE_FILES = [
  ["CLAUDE.md", { "CLAUDE.md": "MARKa" }, "MARKa"],
  ["CLAUDE.local.md,.claude/CLAUDE.md", { "CLAUDE.local.md": "MARKa", ".claude/CLAUDE.md": "MARKb" }, "MARKa MARKb"],
  ["CLAUDE.md", {
    "CLAUDE.md": "MARKa @docs/b.md, @~/c.md and @../d.md. Not `@e.md`, nor @~/.netrc",
    "docs/b.md": "MARKb @../CLAUDE.md @../.github/my\\ f.md",
    ".github/my f.md": "MARKf",
    "~/c.md": "MARKc",
    "../d.md": "MARKd",
    "e.md": "MARKe",
    "~/.netrc": "MARKsecret",
  }, "MARKa MARKb MARKf"],
  ["CLAUDE.md,b.md", { "CLAUDE.md": "MARKa @b.md", "b.md": "MARKb" }, "MARKa MARKb"],
  [".claude/rules/a.md,.claude/rules/ts/b.md", {
    ".claude/rules/a.md": "MARKa",
    ".claude/rules/ts/b.md": "\uFEFF---\r\npaths:\r\n  - src/**/*.ts\r\n---\r\nMARKb\r\n",
  }, "MARKa MARKb"],
  ["examples/CLAUDE.md", { "examples/CLAUDE.md": "MARKa @b.md", "examples/b.md": "MARKb" }, "MARKa MARKb"],
  ["AGENTS.md", { "AGENTS.md": "MARKa" }, "MARKa"],
  ["CLAUDE.md", { "CLAUDE.md": "MARKa @AGENTS.md", "AGENTS.md": "MARKb" }, "MARKa MARKb"],
  ["CLAUDE.md,~/.claude/CLAUDE.md,~/.claude/rules/r.md,.claude/rules/r.md", {
    "CLAUDE.md": "MARKa",
    "~/.claude/CLAUDE.md": "MARKb @more.md",
    "~/.claude/more.md": "MARKc",
    "~/.claude/rules/r.md": "MARKd",
    ".claude/rules/r.md": "MARKe",
  }, "MARKa MARKb MARKc MARKd MARKe"],
  ["docs/house style.md,r\u00e8gles.md", { "docs/house style.md": "MARKa", "r\u00e8gles.md": "MARKb" }, "MARKa MARKb"],
];

const SKILL = ".claude/skills/tidy/SKILL.md";
const SKILL_TEXT = "---\nname: tidy\ndescription: MARKdescription\npaths: src/**\n---\nMARKbody\n";
const opensSkill = ({ text, turn }) =>
  turn === 0 && text.includes("MARKdescription") ? { tool: "Skill", input: { skill: "tidy" } } : "ok";

describe("a rule file", () => {
  for (const [target, files, expected] of RULE_FILES) {
    it(`arrives in one arm only: ${Object.keys(files).join(", ")}`, async () => {
      await using replay = await startReplay(files);
      const arms = await replay.arms(target);
      assertEquals([arms.with.error, arms.without.error], [null, null]);
      assertEquals(marks(arms.with), expected.split(" "));
      assertEquals(marks(arms.without), []);
      for (const { tools, body } of replay.mock.requests) {
        assertEquals(tools, []);
        assertEquals([body.messages[0].content].flat().map((block) => block.text ?? block).at(-1).trim(), PROMPT);
      }
    });
  }

  it("that the client did not load leaves the run unmeasured", async () => {
    await using replay = await startReplay({ "CLAUDE.md": "MARKa" });
    const wrapper = writeScript(replay.box, "bare", 'exec claude "$@" --bare');
    const arms = await replay.arms("CLAUDE.md", "--claude", wrapper);
    assertEquals(marks(arms.with), []);
    assertEquals(arms.with.error, "the rule did not reach the model: the client did not load CLAUDE.md");
    assertEquals(arms.without.error, null);
  });
});

describe("a skill", () => {
  it("arrives with its description and its body, and both arms have the same tools", async () => {
    await using replay = await startReplay({ [SKILL]: SKILL_TEXT }, opensSkill, "max_turns: 1");
    const arms = await replay.arms(SKILL);
    assertEquals([arms.with.error, arms.without.error], [null, null]);
    assertEquals([marks(arms.with), marks(arms.without)], [["MARKbody", "MARKdescription"], []]);
    for (const { tools } of replay.mock.requests) assertEquals(tools, ["Skill"]);
  });

  it("that the model never opens leaves the run unmeasured", async () => {
    await using replay = await startReplay({ [SKILL]: SKILL_TEXT });
    const arms = await replay.arms(SKILL);
    assertEquals(marks(arms.with), ["MARKdescription"]);
    assertEquals(arms.with.error, "the rule did not reach the model: the model did not open the skill tidy");
  });
});

describe("a hook", () => {
  const SETTINGS = ".claude/settings.json";

  it("arrives with its scripts, once trusted, and nothing else of its settings file does", async () => {
    await using replay = await startReplay({ ".claude/hooks/words.txt": "MARKhook" });
    const { box, mock } = replay;
    const script = writeScript(box, ".claude/hooks/say.sh", 'cat "$(dirname "$0")/words.txt"; echo " $0"');
    // This would switch the hook off.
    const rest = { env: { CLAUDE_CODE_SIMPLE: "1" } };
    box.write({ [SETTINGS]: hookSettings("UserPromptSubmit", script, rest) });
    assertEquals((await box.run("run", "--target", SETTINGS)).code, 2);
    assertEquals(mock.requests, []);

    await box.ok("trust", "--target", SETTINGS);
    const arms = await replay.arms(SETTINGS);
    assertEquals([arms.with.error, arms.without.error], [null, null]);
    assertEquals([marks(arms.with), marks(arms.without)], [["MARKhook"], []]);
    assert(!arms.with.requests[0].text.includes(script), "the copy runs, not the original");
  });

  it("as a script comes with the entry that calls it, and can read the transcript", async () => {
    const check = 'sh "$CLAUDE_PROJECT_DIR"/tools/check.sh';
    await using replay = await startReplay({
      [SETTINGS]: hookSettings("Stop", check),
      ".claude/settings.local.json": hookSettings("SessionStart", "echo MARKother"),
      "tools/check.sh": `in=$(cat); case "$in" in *'"stop_hook_active":true'*) exit 0;; esac
        test -s "$(echo "$in" | sed 's/.*"transcript_path":"\\([^"]*\\)".*/\\1/')" && echo MARKagain >&2; exit 2`,
    });
    await replay.box.ok("trust", "--target", "tools/check.sh");
    const arms = await replay.arms("tools/check.sh");
    assertEquals([arms.with.error, arms.without.error], [null, null]);
    assertEquals([[...new Set(marks(arms.with))], marks(arms.without)], [["MARKagain"], []]);
    assertEquals(arms.without.requests.length, 1);
    assertEquals((await replay.box.exec(["find", replay.box.path("~/.claude"), "-name", "*.jsonl"])).stdout, "");
  });

  for (const [event, command, cause] of [["PreToolUse", "true", /no PreToolUse hook/], ["Stop", "exit 1", /failed/]]) {
    it(`leaves the run unmeasured: ${cause.source}`, async () => {
      await using replay = await startReplay({ [SETTINGS]: hookSettings(event, command) });
      await replay.box.ok("trust");
      const { error } = (await replay.arms(SETTINGS)).with;
      assertStringIncludes(error, "the rule did not reach the model");
      assertMatch(error, cause);
    });
  }
});
