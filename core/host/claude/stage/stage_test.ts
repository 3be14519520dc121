import { assert, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { hookSettings } from "../../../../tools/testing/replay.ts";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { Refusal } from "../../../base/errors.ts";
import { stageHarness } from "./stage.ts";

const stage = (box, texts) =>
  stageHarness(box.dir, Object.entries(texts).map(([name, text]) => ({ path: box.path(name), text })));
const seeded = ({ files }) => Object.fromEntries(files.map(({ path, text }) => [path, text]));

describe("stageHarness", () => {
  it("gives an imported target its text in this arm, also through a link", () => {
    using box = new Sandbox({ "a.md": "on disk" });
    Deno.symlinkSync("a.md", box.path("link.md"));
    const files = seeded(stage(box, { "CLAUDE.md": "@a.md @link.md", "a.md": "given" }));
    assertEquals([files["a.md"], files["link.md"]], ["given", "given"]);
    assertEquals(seeded(stage(box, { "CLAUDE.md": "@a.md", "a.md": null }))["a.md"], undefined);
  });

  it("hashes a file the same however it was saved", () => {
    using box = new Sandbox();
    assertEquals(stage(box, { "CLAUDE.md": "\uFEFFa\r\nb\r\n" }).hash, stage(box, { "CLAUDE.md": "a\nb\n" }).hash);
  });

  it("tells when two arms look the same to the model", () => {
    using box = new Sandbox();
    const seen = (text) => stage(box, { "CLAUDE.md": text }).visibleHash;
    assertEquals(seen("a\n\n<!-- old\n\nrule\n-->\n"), seen("a\n"));
    assertEquals(seen("---\nnote: rule\n---\n<!-- rule -->"), seen(null));
    for (const text of ["a\n```\n<!-- rule -->\n```", "a\n\n<!-- x --> rule", "a\n\n<!-- rule"]) {
      assertNotEquals(seen(text), seen(text.replace("rule", "")));
    }
    assertEquals(stage(box, { "CLAUDE.md": "<!-- only -->\n" }).arrivals, []);
  });

  it("never lets an import land where the client would run it", () => {
    const live = [".claude/settings.json", ".claude/skills/a/SKILL.md", ".mcp.json", ".git/config"];
    using box = new Sandbox(Object.fromEntries(live.map((name) => [name, "{}"])));
    const files = seeded(stage(box, { "CLAUDE.md": live.map((name) => `@${name}`).join(" ") }));
    assertEquals(Object.keys(files).length, 5);
    assert(live.every((name) => !(name in files)));
  });

  it("passes over words that only look like imports", () => {
    using box = new Sandbox({ "docs/a.md": "a", "logo.png": new Uint8Array([0xff, 0xfe, 0xfd]) });
    const text = `@docs @logo.png @types/node me@docs/a.md @${"x".repeat(5000)} @.`;
    assertEquals(seeded(stage(box, { "CLAUDE.md": text })), { "CLAUDE.md": text });
  });

  it("lists a skill as a program only when it can act", () => {
    using box = new Sandbox({ "skills/a/run.sh": "true" });
    const programs = (text) => stage(box, { "skills/a/SKILL.md": text }).programs.map(({ path }) => path);
    assertEquals(programs("---\nname: a\ndescription: Use when: asked\n---\nBody"), []);
    for (
      const text of [
        ...["Now !`date`", "```!\ndate\n```", "---\nallowed-tools: Bash\n---\n", '---\n{"hooks": {}}\n---\n'],
        ...[
          "---\r\nhooks:\r\n  Stop: []\r\n---\r\n",
          "---\nallowed-tools: Bash\nname: a---\nBody",
          "---\nhooks: {}\n----\n",
        ],
      ]
    ) assertEquals(programs(text), ["skills/a/SKILL.md", "skills/a/run.sh"], text);
  });

  it("lists hooks and their scripts as programs, and seeds no other setting", () => {
    using box = new Sandbox({ "bin/my check.py": "pass" });
    const text = hookSettings("Stop", 'python3 "$CLAUDE_PROJECT_DIR/bin/my check.py"', { apiKeyHelper: "x" });
    const staged = stage(box, { ".claude/settings.json": text });
    assertEquals(staged.programs.map(({ path }) => path), [".claude/settings.json", "bin/my check.py"]);
    assertEquals(JSON.parse(seeded(staged)[".claude/settings.json"]), { hooks: JSON.parse(text).hooks });
  });

  it("refuses a target that nothing could load", () => {
    using box = new Sandbox();
    assertThrows(() => stage(box, { "main.py": "pass" }), Refusal, "nothing would load main.py");
    assertThrows(() => stage(box, { ".claude/settings.json": '{"model":"x"}' }), Refusal, "has no hooks");
    assertThrows(() => stage(box, { ".claude/settings.json": "{" }), Refusal, "not valid JSON");
  });
});
