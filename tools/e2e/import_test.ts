import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { rootAt } from "../../core/base/store/root.ts";
import { Sandbox } from "../testing/sandbox.ts";

const SESSION = "12345678-aaaa-bbbb-cccc-000000000000";
const GUARD = { tool: "Bash", pattern: "--no-verify(?!-signatures)", message: "Run the hooks." };

describe("rule import", () => {
  it("copies a claude-adapt-rules folder once", async () => {
    using box = new Sandbox({ "~/.claude/CLAUDE.md": "- Never skip hooks. (R-0003)\r\n" });
    const evidence = [{ session: SESSION.slice(0, 8), ts: "2026-01-01", quote: "we use pnpm", project: "project" }];
    const rules = [
      { rule: "Use pnpm.", scope: "repo:project", evidence, mood: "firm" },
      { rule: "Keep tests quick.", scope: `repo:${box.dir.replace(/[^a-z0-9]/gi, "-").slice(1)}` },
      { rule: "Never skip hooks.", scope: "global", guard: GUARD },
      { rule: "Be brief.", scope: "global" },
      { rule: "Use tabs.", scope: "global", status: "retired" },
    ].map((rule, at) => ({ id: `R-000${at + 1}`, why: "", category: "process", status: "adopted", ...rule }));
    const ledger = `\ufeff${JSON.stringify({ schema: 1, rules }, null, 2).replaceAll("\n", "\r\n")}`;
    const record = {
      type: "user",
      uuid: "a",
      sessionId: SESSION,
      cwd: box.dir,
      message: { content: "no, we use pnpm" },
    };
    box.write({
      "~/old/rules/ledger.json": ledger,
      [`~/old/data/archive/p/${SESSION}.jsonl`]: `${JSON.stringify(record)}\n`,
      "~/old/data/queue/queue.jsonl": ["a", "b"]
        .map((uuid) => `${JSON.stringify({ session: SESSION, uuid, text: `remark ${uuid}`, project: "project" })}\n`)
        .join(""),
      "~/old/data/queue/queue.state.json": JSON.stringify({ consumed: [`${SESSION}:a`] }),
    });
    assertStringIncludes(await box.ok("rule", "import", "~/old"), "5 rules, 1 quote, 2 remarks and 1 transcript");
    assertStringIncludes(await box.ok("rule", "import", "~/old"), "0 rules, 0 quotes, 0 remarks and 0 transcripts");
    assertEquals(box.read("~/old/rules/ledger.json"), ledger);

    const stored = readLedger(rootAt(box.path("~/.trimwrit/mined"))).rules;
    assertEquals(stored.map(({ status }) => status), ["live", "live", "live", "proposed", "removed"]);
    assertEquals(stored.slice(0, 2).map(({ details }) => details.project), [box.dir, box.dir]);
    assertEquals([stored[0].details.imported.mood, stored[2].details.guard], ["firm", GUARD]);
    assertStringIncludes(await box.ok("mine", "verify"), "1 verified");
    assertEquals((await box.ok("mine", "distill", "--material")).match(/remark [ab]\b/g), ["remark b"]);
  });

  it("gives a remark the id that a scan does, whichever comes first", async () => {
    const long = `Never do this. ${"word ".repeat(1000)}`.trim();
    const said = ["Never use npm here.", "Never use npm here.", long, "Never push to main."];
    const at = (turn) => `2026-03-01T10:0${turn}:00.000Z`;
    const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
    const files = {
      [`~/.claude/projects/p/${SESSION}.jsonl`]: lines(said.flatMap((content, turn) => [
        { type: "user", uuid: `u${turn}`, timestamp: at(turn), message: { content } },
        { type: "assistant", uuid: `a${turn}`, message: { content: [{ type: "text", text: "Right." }] } },
      ])),
      "~/old/data/queue/queue.jsonl": lines([
        ...said.slice(0, 3).map((text, turn) => ({ session: SESSION, uuid: `q-${turn}`, ts: at(turn), text })),
        { session: SESSION, uuid: "u3", ts: at(3), text: "Never push" },
      ]),
    };
    const steps = [["rule", "import", "~/old"], ["mine", "scan"]];
    for (const order of [steps, steps.toReversed()]) {
      using box = new Sandbox(files);
      for (const step of order) await box.ok(...step);
      assertEquals(JSON.parse(await box.ok("mine", "status", "--json")).pending, 4);
    }
  });

  it("changes no global rule while the other tool's line for it is in CLAUDE.md", async () => {
    const rule = { id: "R-0001", rule: "Be brief.", why: "", category: "style", scope: "global", status: "adopted" };
    using box = new Sandbox({
      "~/.claude/CLAUDE.md": "- Be brief. (R-0001)\n",
      "~/.claude/evals/0001-brief/prompt.md": "Say hello.\n",
      "~/.claude/evals/0001-brief/graders/g.md": "---\ntype: regex\npattern: hello\n---\n",
      "~/old/rules/ledger.json": JSON.stringify({ rules: [rule] }),
    });
    await box.ok("rule", "import", "~/old");
    const approve = ["approve", "M0001", "--case", "0001"];
    for (
      const args of [approve, ["retire", "M0001"], ["scope", "M0001", "project"], ["defer", "M0001", "--trigger", "x"]]
    ) {
      const { code, stderr } = await box.run("rule", ...args);
      assertEquals(code, 2);
      assertStringIncludes(stderr, "is already in ~/.claude/CLAUDE.md");
    }
    assertEquals(JSON.parse(await box.ok("weekly", "--json")).proposed, []);
    box.write({ "~/.claude/CLAUDE.md": "" });
    await box.ok("rule", "retire", "M0001");
    await box.ok("rule", "restore", "M0001");
    await box.ok("rule", ...approve);
    assertEquals(box.read("~/.claude/CLAUDE.md").match(/^Be brief\./gm).length, 1);
  });

  it("refuses a folder of another kind, and a torn ledger", async () => {
    using box = new Sandbox({ "torn/rules/ledger.json": '{"rules": [' });
    for (const [path, cause] of [[".", "is not a claude-adapt-rules"], ["torn", "not valid JSON"]]) {
      const { code, stderr } = await box.run("rule", "import", path);
      assertEquals(code, 2);
      assertStringIncludes(stderr, cause);
    }
  });
});
