import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { calls, result, says, transcript, user } from "../bench/transcripts/records.ts";
import { Sandbox } from "../testing/sandbox.ts";

const FOLDER = "~/.claude/projects/p";
const DASHED = [user("Explain"), says("It works \u2014 mostly.")];

async function report(box, ...args) {
  return JSON.parse(await box.ok("backtest", ...args, "--json"));
}

describe("trimwrit backtest", () => {
  it("reports each gate with redacted excerpts, subagents included, and writes nothing", async () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const delegates = [
      user("Go"),
      calls("t", "Agent", { description: `Use ${token}`, prompt: "x" }),
      result("t", "ok"),
    ];
    using box = new Sandbox({
      [`${FOLDER}/s1.jsonl`]: `${transcript([...DASHED, user("Again"), says("It works.")])}{"torn`,
      [`${FOLDER}/s1/subagents/agent-a.jsonl`]: transcript(delegates, { isSidechain: true, agentId: "a" }),
    });
    const { code, stdout, stderr } = await box.run("backtest", "no-em-dash", "explicit-subagent-model");
    assertEquals(code, 0, stderr);
    assertMatch(stdout, /^no-em-dash +1 +\d+ +50\.00 +0\.00/m);
    assertMatch(stdout, /^explicit-subagent-model +1 +2 +- +100\.00/m);
    assertStringIncludes(stdout, "Use [redacted]");
    assert(!stdout.includes(token));
    assertStringIncludes(stderr, "skipped 1 transcript line");
    assertEquals(statOf(box.path("~/.trimwrit")), null);
  });

  it("keeps to a period, and to a project with its subfolders and worktrees", async () => {
    using box = new Sandbox();
    await box.git("init", "-q");
    await box.git("commit", "-q", "--allow-empty", "-m", "Start");
    await box.git("worktree", "add", "-q", "../tree");
    const places = [box.dir, box.path("gone/sub"), box.path("../tree"), `${box.dir}-other`, "C:\\app"];
    places.forEach((cwd, n) =>
      box.write({ [`${FOLDER}/s${n}.jsonl`]: transcript(DASHED, { cwd, sessionId: `s${n}` }) })
    );
    const timestamp = new Date(Date.now() - 40 * 86_400_000).toISOString();
    box.write({ [`${FOLDER}/old.jsonl`]: transcript(DASHED, { sessionId: "old", timestamp }) });
    for (const [flags, fired] of [[[], 5], [["--project"], 3], [["--days", "50"], 6]]) {
      assertEquals((await report(box, "no-em-dash", ...flags)).gates[0].fired, fired, flags.join(" "));
    }
  });

  it("does not count a refusal that comes of a folder being gone, and says how many", async () => {
    using box = new Sandbox();
    const lines = ["git restore .", "rm -r /srv/gone", "git push --force", "ls"];
    const records = [user("Go"), ...lines.map((command, n) => calls(`t${n}`, "Bash", { command })), says("Done.")];
    ["/srv/app", "/dev/null/app"].forEach((cwd, n) =>
      box.write({ [`${FOLDER}/s${n}.jsonl`]: transcript(records, { cwd, sessionId: `s${n}` }) })
    );
    const { answers, calls: made, gates } = await report(box, "irreversible-guard", "main-checkout-guard", "context");
    assertEquals([answers, made], [2, 8]);
    assertEquals(gates.map(({ fired, unjudged, crashed }) => [fired, unjudged, crashed]), [[2, 4, 0], [0, 8, 0], [
      0,
      4,
      0,
    ]]);
    assertMatch(await box.ok("backtest", "irreversible-guard"), /25\.00 +4 not judged/);
  });

  it("counts another project's broken config as a crash", async () => {
    using box = new Sandbox({ "../other/.claude/trimwrit-gates.json": "{" });
    box.write({ [`${FOLDER}/s1.jsonl`]: transcript(DASHED, { cwd: box.path("../other") }) });
    const { code, stdout } = await box.run("backtest", "claim-gate");
    assertEquals(code, 1);
    assertMatch(stdout, /claim-gate crashed[^]*trimwrit-gates\.json/);
  });

  it("says why it has nothing to report", async () => {
    using box = new Sandbox();
    const cases = [
      [["claim-gate"], 4, "no session in the last 30 days"],
      [["claim-gat"], 2, "claim-gate"],
      [["claim-gate", "--project", "nowhere"], 2, "is not a folder"],
    ];
    for (const [args, expected, message] of cases) {
      const { code, stderr } = await box.run("backtest", ...args);
      assertEquals(code, expected);
      assertStringIncludes(stderr, message);
    }
  });
});
