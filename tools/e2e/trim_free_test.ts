import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { Sandbox } from "../testing/sandbox.ts";

const STAMP = "Last updated: 3 March 2025\n\n";
const RULES = "- The entry point is `src/main.ts`, which also sets the time zone.\n- Never force-push to main.\n";
const RUN = "\n<!-- BEGIN BOT (generated) -->\nYou were started for ticket 8841, in /Users/me/shop.\n\n" +
  "Never delete the production database.\n<!-- END BOT -->\n";
const TEXT = `# Shop\n\n${STAMP}${RULES}${RUN}`;
const FREE = ["trim", "--budget", "0"];

async function project(files = {}) {
  const box = new Sandbox({ "CLAUDE.md": TEXT, "src/app.ts": "", ...files });
  await box.git("init", "-q");
  return box;
}
const json = async (box, ...flags) => JSON.parse(await box.ok(...FREE, "--json", ...flags));

describe("the free step of trim, with no claude", () => {
  it("shows, applies, reports and undoes", async () => {
    using box = await project();
    assertMatch(await box.ok(...FREE), /\n-You were started[^]*1 suggestion[^]*tokens before, \d+ after/);
    assertEquals((await box.run(...FREE, "--apply", "--take", "all,nothing")).code, 2);
    assertEquals((await box.run(...FREE, "--apply", "--report", "CLAUDE.md")).code, 2);
    assertEquals([box.read("CLAUDE.md"), statOf(box.path(".trimwrit")), statOf(box.path("evals"))], [TEXT, null, null]);

    const { call, changes, findings, tokens } = await json(
      box,
      "--apply",
      "--take",
      "asks-nothing",
      "--report",
      "pr.md",
    );
    assertEquals(box.read("CLAUDE.md"), `# Shop\n\n${RULES}`);
    assertEquals(findings.map(({ kind, line }) => [kind, line]), [["missing-path", 3]]);
    assertEquals(tokens.after, JSON.parse((await box.run("lint", "--json")).stdout).tokens);
    for (const part of [`${tokens.before} tokens before`, ...changes.map(({ id }) => id)]) {
      assertStringIncludes(box.read("pr.md"), part);
    }

    await box.ok("rule", "restore", call);
    assertEquals((await json(box, "--apply", "--take", "all")).blocked.length, 2);
    assertEquals(box.read("CLAUDE.md"), TEXT);
    await box.ok(...FREE, "--apply", "--take", changes[0].id);
    assertEquals(box.read("CLAUDE.md"), TEXT.replace(STAMP, ""));
  });

  it("calls a false line stale, and keeps a pinned one", async () => {
    using box = await project();
    const { units } = JSON.parse(await box.ok("trim", "--list", "--json"));
    assertMatch(units.find(({ state }) => state === "stale").why, /src\/main\.ts does not exist/);
    await box.ok("rule", "pin", units[0].id);
    assertEquals((await json(box, "--take", "all")).changes.map(({ kind }) => kind), ["run-state"]);
  });

  it("keeps to the named file or unit, and an ignored file's words out of the ledger and the report", async () => {
    const mine = "Last updated: 9 June 2024\n\nCall me Sam.\n";
    using box = await project({ ".gitignore": "mine.md\n", ".claude/rules/mine.md": mine });
    const { call } = await json(box, ".claude/rules/mine.md", "--take", "all", "--apply", "--report", "pr.md");
    assertEquals([box.read("CLAUDE.md"), box.read(".claude/rules/mine.md")], [TEXT, "Call me Sam.\n"]);
    assert(!/June/.test(box.read("pr.md") + box.read(".trimwrit/ledger.jsonl")));
    await box.ok("rule", "restore", call);
    assertEquals(box.read(".claude/rules/mine.md"), mine);
    const { units } = JSON.parse(await box.ok("trim", "CLAUDE.md", "--list", "--json"));
    assertEquals((await json(box, "--take", "all", "--unit", units[0].id)).changes.map(({ line }) => line), [3]);
  });

  it("checks a named file that no session loads", async () => {
    using box = await project({ "guide.md": "Start at `src/App.ts`.\n" });
    await box.ok(...FREE, "guide.md", "--apply");
    assertEquals([box.read("guide.md"), box.read("CLAUDE.md")], ["Start at `src/app.ts`.\n", TEXT]);
  });

  it("asks about each suggestion in a terminal", { skip: Deno.build.os !== "linux" }, async () => {
    for (const [stdin, stamps] of [["what\nn\ny\n", [true, false]], ["a\n", [false, false]], ["q\n", [true, true]]]) {
      using box = await project({ "web/CLAUDE.md": "Last updated: 9 June 2024\n\nIndent with tabs.\n" });
      const line = [...box.program, ...FREE, "--apply"].map(shellQuote).join(" ");
      await box.exec(["script", "-qec", line, "/dev/null"], { stdin });
      assertEquals(["CLAUDE.md", "web/CLAUDE.md"].map((name) => box.read(name).includes("Last updated")), stamps);
      assert(!box.read("CLAUDE.md").includes(RUN));
    }
  });
});
