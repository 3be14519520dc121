import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../core/base/errors.ts";
import { rootAt } from "../../core/base/store/root.ts";
import { survey } from "../../core/measure/trim/survey.ts";
import { giveCases, scriptedDraft } from "../../tools/testing/drafts.ts";
import { MODEL, rowsOf } from "../../tools/testing/harness.ts";
import { lab, rule, wordOf } from "./testdata/lab.ts";

const HISTORY = "evals/results/history.jsonl";

/** For the first rule, which is about omega. */
async function giveOwnCases(p) {
  const prompts = ["Welcome a new subscriber.", "Congratulate Sam on the launch.", "Announce our summer sale."];
  const draft = scriptedDraft({
    prompts,
    require: "use omega",
    good: "use omega",
    bad: "no",
    inverted: "Now skip omega.",
  });
  await giveCases(rootAt(p.box.dir), survey(rootAt(p.box.dir), ["CLAUDE.md"]).units[0].unit, draft);
}

const TWO = rule("alpha") + rule("beta");
/** For tasks that need no copy. In a repository, each look at the rule files starts git three times. */
const NO_GIT = { git: false };

describe("trim on shared tasks", () => {
  it("gives every command the same verdicts, and shows progress by rule", async () => {
    using p = await lab(TWO);
    const { removable: [id] } = await p.trim();
    assertMatch(p.err, RegExp(`1/2 rules settled\\] .*; U\\w+ stays[^]*2/2 rules settled\\] .*; ${id} is inert`));
    assertEquals(await p.states(), ["inert", "keep"]);
    assertEquals((await p.json("report")).cases.verdicts, { keep: 1, inert: 1 });
    const pruned = await p.json("prune", "--results", "--apply");
    assertEquals([pruned.findings.map(({ kind, rule }) => [kind, rule]), pruned.removed], [[["inert", id]], []]);
    assertEquals((await p.json("weekly")).repos[0].findings.map(({ rule }) => rule), [id]);
    await p.command("viz", "--no-open", "--out", p.box.path("page.html"));
    const { nodes, advice, next } = JSON.parse(/id="data">([^<]*)/.exec(p.box.read("page.html"))[1]);
    assertEquals([advice.map(({ kind, id }) => [kind, id]), next.command], [
      [["deletion", id]],
      "trimwrit trim --budget 0",
    ]);
    assertEquals((await p.trim("--budget", "0")).removable, [id]);
    assertEquals(Object.fromEntries(nodes.map(({ text, result }) => [wordOf(text), result.verdict])), {
      alpha: "inert",
      beta: "keep",
    });
    assertEquals((await p.json("prune", "--results", "--model", "claude-other-1")).findings, []);
  });

  it("says the price for free, and a lower one as the work gets done", async () => {
    using p = await lab(TWO, NO_GIT);
    const { price } = await p.trim("--budget", "0");
    assertEquals([p.calls, price.units, price.worth_it, price.prices], [0, 2, false, "defaults"]);
    assert(price.usd.low > 0 && price.usd.low < price.usd.high && price.requests.low > 20_000);
    const { runs } = await p.trim("--budget", "10");
    const later = (await p.trim("--budget", "0")).price;
    assert(later.runs.high < price.runs.high && later.prices === "stored runs");
    const all = runs + (await p.trim()).runs;
    assert(price.runs.low <= all && all <= price.runs.high, `${all} runs`);
    assertEquals((await p.trim("--budget", "0")).price, null);
  });

  it("wastes no run on a short budget or an outage", async () => {
    const whole = await (async () => {
      using p = await lab(TWO, NO_GIT);
      return (await p.trim()).runs;
    })();
    using p = await lab(TWO, NO_GIT);
    p.failure = (n) => n === 5 ? { reason: "turned away", outage: "billing" } : null;
    let last;
    do last = await p.trim("--budget", "4"); while (last.runs > 0);
    assertEquals([p.calls, last.removable.length, p.drafts.length], [whole + 1, 1, 1]);
  });

  it("stops with exit 4 when no run gives an answer", async () => {
    using p = await lab(TWO, NO_GIT);
    p.failure = (n) => n > 1 ? { reason: "timed out" } : null;
    assertEquals([await p.command("trim", "--model", MODEL, "--yes"), p.calls], [4, 5]);
  });

  it("after an edit of one rule, drafts that alone and deletes the other only once it is confirmed anew", async () => {
    using p = await lab(TWO, NO_GIT);
    const { units: [before] } = await p.trim();
    p.box.write({ "CLAUDE.md": rule("alpha") + rule("gamma") });
    const stored = await p.trim("--budget", "0", "--apply");
    assertEquals([stored.removed, stored.units.map(({ state }) => state)], [[], ["inert", "untested"]]);
    assert(stored.units[0].measured.without >= before.measured.without - 3);
    assertEquals((await p.trim("--apply")).removed, [before.id]);
    assertEquals([p.drafts, p.box.read("CLAUDE.md")], [[["alpha", "beta"], ["gamma"]], rule("gamma")]);
  });

  it("uses no check that was written for other words of its rule", async () => {
    using p = await lab(rule("alpha"), NO_GIT);
    assertEquals((await p.trim()).units[0].state, "inert");
    for (const { name } of Deno.readDirSync(p.box.path("evals/tasks"))) {
      const file = `evals/tasks/${name}/trimwrit.json`;
      p.box.write({ [file]: p.box.read(file).replace(/(?<="words": ")\w+/, "00000000") });
    }
    const { removed, units } = await p.trim("--budget", "0", "--apply");
    assertEquals([removed, units[0].state], [[], "untested"]);
  });

  it("confirms on the files that are really left: with a pinned or a restored rule in them", async () => {
    using p = await lab(TWO + rule("gamma"), NO_GIT);
    p.knows = () => ["alpha", "beta", "gamma"];
    const [alpha, beta, gamma] = (await p.trim()).units.map(({ id }) => id);
    await p.command("rule_pin", alpha);
    assertEquals((await p.trim("--budget", "0", "--apply")).removed, []);
    assertEquals((await p.trim("--apply")).removed.sort(), [beta, gamma].sort());
    await p.command("rule_restore", beta);
    const again = await p.trim("--apply");
    assertEquals([again.removed, p.box.read("CLAUDE.md")], [[], TWO]);
    assertMatch(again.kept[0].why, /restored/);
  });

  it("keeps a rule that covers for one that was deleted earlier", async () => {
    using p = await lab(TWO, NO_GIT);
    p.knows = (rules) => rules.includes("beta") ? ["alpha"] : ["beta"];
    await p.trim("--unit", await p.idOf("alpha"), "--apply");
    assertEquals(p.box.read("CLAUDE.md"), rule("beta"));
    assertEquals([(await p.trim("--apply")).removed, await p.states()], [[], ["keep"]]);
  });

  it("keeps a rule that covers for one that was deleted on cases of its own", async () => {
    using p = await lab(rule("omega") + rule("beta"), NO_GIT);
    p.knows = (rules) => rules.includes("beta") ? ["omega"] : ["beta"];
    await giveOwnCases(p);
    assertMatch((await p.trim("--apply")).kept[0].why, /not confirmed without U/);
    assertMatch((await p.trim("--apply")).kept[0].why, /covers for a rule that was deleted earlier/);
    assertEquals([p.box.read("CLAUDE.md"), p.drafts], [rule("beta"), [["beta"]]]);
  });

  for (const covers of [true, false]) {
    it(`${covers ? "keeps" : "deletes"} a rule on its own cases as the tasks of an earlier deletion say`, async () => {
      using p = await lab(rule("omega") + rule("alpha"), NO_GIT);
      p.knows = (rules) => rules.includes("omega") || !covers ? ["alpha", "omega"] : ["omega"];
      await p.trim("--unit", await p.idOf("alpha"), "--apply");
      await giveOwnCases(p);
      const { kept } = await p.trim("--apply");
      assertEquals(p.box.read("CLAUDE.md"), covers ? rule("omega") : "");
      if (covers) assertMatch(kept[0].why, /check of U\w+, deleted earlier, fails/);
      assertEquals((await p.trim()).runs, 0);
    });
  }

  it("does not call the twin that stayed inert again after an edit", async () => {
    using p = await lab(TWO, NO_GIT);
    p.knows = (rules) => /alpha|beta/.test(rules) ? ["alpha", "beta"] : [];
    assertEquals((await p.trim("--apply")).removed.length, 1);
    p.box.write({ "CLAUDE.md": `# Tools\n\n${p.box.read("CLAUDE.md")}` });
    assertEquals([await p.states(), (await p.trim()).runs], [["keep"], 0]);
  });

  it("deletes nothing while a task cannot be read", async () => {
    using p = await lab(TWO, NO_GIT);
    await p.trim();
    p.box.write({ "evals/tasks/mine/task.md": "Do it.\n", "evals/tasks/mine/trimwrit.json": "{" });
    assertMatch((await p.trim("--budget", "0", "--apply")).kept[0].why, /a task cannot be read/);
    await assertRejects(() => p.trim(), Refusal, "mine");
  });

  it("merges the runs of shards", async () => {
    using p = await lab(TWO, NO_GIT);
    await p.trim("--budget", "1");
    await assertRejects(() => p.trim("--shard", "1/2", "--apply"), Refusal, "Drop --apply");
    const histories = [];
    for (const shard of ["1/2", "2/2"]) {
      assertEquals((await p.trim("--shard", shard)).removable, []);
      histories.push([p.box.read(HISTORY), new Set(rowsOf(p.box, HISTORY).map((row) => row.case))]);
      Deno.removeSync(p.box.path(HISTORY));
    }
    assertEquals(histories.map(([, tasks]) => tasks.size), [2, 1]);
    p.box.write({ [HISTORY]: histories.map(([text]) => text).join("") });
    const { removable, runs } = await p.trim();
    assertEquals(removable.length, 1);
    assert(runs <= 4, `${runs} runs after the merge`);
  });
});

describe("trim in a copy of the repository", () => {
  it("with no sandbox, keeps a rule about what follows from a command, and pools no run with sandboxed ones", async () => {
    using p = await lab("- If the tests fail, run the tool that is gamma.\n" + rule("alpha"), { source: "commands" });
    Object.assign(p, { knows: () => ["alpha", "gamma"], noSandbox: "bubblewrap is missing." });
    const blind = await p.trim("--jobs", "3");
    assertMatch(p.err, /no shell.*bubblewrap is missing/);
    assertEquals([await p.states(), blind.removable], [["needs the repository", "inert"], [blind.units[1].id]]);
    p.noSandbox = null;
    assertEquals((await p.trim("--budget", "1")).units.map(({ measured }) => measured.without), [1, 1]);
    assertEquals((await p.trim("--apply")).removed.length, 2);
  });

  it("keeps a fact that takes more tokens to find than its line", async () => {
    using p = await lab(rule("alpha"), { source: "commands", fact: true });
    const { units: [{ state, why }], removable } = await p.trim();
    assertEquals([state, removable], ["keep", []]);
    assertMatch(why, /more tokens than the line/);
    p.box.write({ [HISTORY]: "" });
    p.read = 900;
    assertEquals((await p.trim()).removable.length, 1, "what the job needs read anyway is no cost of the fact");
  });

  it("with no sandbox, keeps a rule about edits that waits for a command's result", async () => {
    using p = await lab("- The cure for a failing test is alpha.\n", { source: "commands" });
    p.noSandbox = "bubblewrap is missing.";
    assertEquals([(await p.trim()).removable, await p.states()], [[], ["needs the repository"]]);
  });

  it("counts a run for a rule of a subfolder or of some paths only when it loaded that file", async () => {
    const files = { "src/CLAUDE.md": "", ".claude/rules/src.md": "---\npaths: [src/*]\n---\n" };
    for (const [file, head] of Object.entries(files)) {
      using p = await lab("", { source: "commands" });
      p.box.write({ [p.file = file]: head + rule("alpha"), "src/a.js": "" });
      assertEquals((await p.trim(file)).removable, []);
      p.box.write({ [HISTORY]: "" });
      p.loaded = [file];
      assertEquals((await p.trim(file)).removable.length, 1);
    }
  });

  it("keeps a rule whose words a run could read elsewhere, and measures it anew once they are gone", async () => {
    using p = await lab(rule("alpha"), { source: "commands" });
    p.box.write({ "docs/dev.md": `# Tools\n${rule("alpha")}` });
    const { units: [{ state, why }], removable } = await p.trim();
    assertEquals([state, removable], ["undecided", []]);
    assertMatch(why, /docs\/dev.md:2/);
    p.box.write({ "docs/dev.md": "# Tools\n" });
    assertEquals((await p.trim("--budget", "0")).removable, []);
    assertEquals((await p.trim()).removable.length, 1);
  });

  it("pays for no run, and for one draft, outside a git repository", async () => {
    using p = await lab(rule("alpha"), { source: "commands", git: false });
    await p.trim();
    const { units: [{ state, why }] } = await p.trim();
    assertEquals([p.calls, state], [1, "needs the repository"]);
    assertMatch(why, /no git repository/);
  });
});
