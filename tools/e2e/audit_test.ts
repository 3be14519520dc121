import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { appendRows } from "../../core/rules/ledger/append.ts";
import { readLedger, ruleRow } from "../../core/rules/ledger/ledger.ts";
import { rootAt } from "../../core/base/store/root.ts";
import { Sandbox } from "../testing/sandbox.ts";

const RULES = "## Tone\n\n<!-- trimwrit: R0001 case 0001 -->\nNo emoji.\n\n## Tests\nRun them.\n";
const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const audit = async (box, ...args) => JSON.parse(await box.ok("audit", ...args, "--json"));
const repo = (dir, more = {}) =>
  Object.fromEntries(
    Object.entries({ ".git/HEAD": "", "CLAUDE.md": RULES, ...more }).map(([name, text]) => [`${dir}/${name}`, text]),
  );

describe("trimwrit audit", () => {
  it("counts each harness, and lists the gaps", async () => {
    const said = (id) => ({ kind: "correction", id, text: id, tag: "t" });
    const ran = (ts, score) => ({ ts, case: "0001-a", with: score });
    using box = new Sandbox({
      "~/.claude/CLAUDE.md": "Be brief.\n",
      ...repo("~/Code/a", {
        "evals/0001-a/prompt.md": "Go",
        ".trimwrit/ledger.jsonl": jsonl(said("0001"), said("0002")) + "{torn",
        "evals/results/history.jsonl": jsonl(
          ...[ran("2020-03-01T23:00:00-05:00", 1), ran("2020-03-02T04:00:00Z", 0.5), ran(1583121600, null)],
          ...[ran("2020-03-02T05:00:00+02:00", 0), { ...ran("2021-01-01", 0), role: "control" }],
        ),
      }),
      ...repo("~/Code/b"),
      ...repo("~/Code/c", { "evals/0001-a/prompt.md": "Go", "evals/results/latest.json": "{}" }),
      ...repo("~/Code/d", { "evals/0001-a/prompt.md": "Go" }),
    });
    await box.ok("adopt", "--roots", "~/Code/b");
    Deno.removeSync(box.path("~/Code/b/evals"), { recursive: true });
    const { harnesses, repos, summary } = await audit(box, "--laptop");
    assertEquals(harnesses[1], {
      ...{ repo: "~/Code/a", path: "~/Code/a/CLAUDE.md", lines: 7, sections: 2, rules: 1 },
      ...{ size_kb: 0.1, tokens: 17, always: true },
    });
    assertEquals(repos[1], {
      ...{ repo: "~/Code/a", evals_dir: "~/Code/a/evals", cases: 1, corrections: 2, pending_promotions: 1 },
      ...{ last_run: "2020-03-02T04:00:00Z", last_with: 0.75, adopted: null, promoted: null, gone: null, tokens: 21 },
    });
    assert(Math.abs(repos[3].last_run - Date.now() / 1000) < 600);
    assertEquals(summary, {
      ...{ harness_count: 5, repo_count: 5, stale_days: 30, zero_cases: ["~/.claude", "~/Code/b"] },
      ...{ stale: ["~/Code/a", "~/Code/d"], unmeasured_rules: ["~/Code/b/CLAUDE.md"] },
      ...{ adopted_no_case_total: 1, adopted_no_case_repos: ["~/Code/b"] },
    });
    const text = await box.ok("audit", "--laptop", "--stale", "36500");
    assertMatch(text, /^~\/Code\/a +\S*CLAUDE\.md +7 +2 +1 +- +1 2020-03-02 0\.75 +17$/m);
    assertMatch(text, /^1 repo stale.*\n {2}~\/Code\/d$/m);
  });

  it("counts an adopted section as having a case once one of its units has", async () => {
    using box = new Sandbox(
      repo("a", { "CLAUDE.md": "## Tone\n\n- No emoji.\n- No slang.\n\n## Tests\n\n- Run them.\n" }),
    );
    const run = (...args) => box.ok(...args, "--root", "a");
    await run("adopt");
    const [id] = (await run("trim", "--list")).match(/\bU[0-9a-f]{6}/);
    await run("rule", "pin", id);
    const [rule] = readLedger(rootAt(box.path("a"))).rules;
    appendRows(rootAt(box.path("a")), [ruleRow(rule, { cases: [id] })]);
    const counts = async () => {
      const { repos, summary } = await audit(box, "--root", "a");
      return [repos[0].adopted, summary.adopted_no_case_total];
    };
    assertEquals(await counts(), [2, 2]);
    box.write({ [`a/evals/${id}-1/prompt.md`]: "Go" });
    assertEquals(await counts(), [2, 1]);
  });

  it("counts no worktree, nested repository's cases or ledger's backing repository twice", async () => {
    using box = new Sandbox({
      "a/CLAUDE.md": RULES,
      "store/.git/HEAD": "",
      "store/.trimwrit/ledger.jsonl": jsonl({ kind: "correction", id: "0001", text: "no" }),
    });
    for (const args of ["init", "add .", "commit -m a", "worktree add ../copy"]) {
      await box.git("-C", "a", ...args.split(" "));
    }
    box.write({ "a/.trimwrit/x": "", ...repo("a/inner", { "evals/0001-a/prompt.md": "Go" }) });
    Deno.symlinkSync(box.path("store/.trimwrit/ledger.jsonl"), box.path("a/.trimwrit/ledger.jsonl"));
    assertEquals(
      (await audit(box)).repos.map(({ repo, cases, corrections }) => [repo, cases, corrections]),
      [[box.path("a"), 0, 1], [box.path("a/inner"), 1, 0]],
    );
  });

  it("charges a request only for what loads at the start, as lint does", async () => {
    const long = "Words of guidance. ".repeat(50);
    using box = new Sandbox(repo(".", {
      "CLAUDE.md": "@more.md\n",
      "more.md": long,
      "sub/CLAUDE.md": long,
      ".claude/rules/ts.md": `---\npaths: ["*.ts"]\n---\n${long}`,
      ".claude/skills/ship/SKILL.md": `---\ndescription: Ship it\n---\n${long}`,
    }));
    const { harnesses, repos } = await audit(box);
    assertEquals(harnesses.map((one) => [one.tokens, one.always]), [[404, false], [7, true], [4, true], [404, true], [
      404,
      false,
    ]]);
    assertEquals(repos[0].tokens, JSON.parse((await box.run("lint", "--json")).stdout).tokens);
  });

  it("goes on past loops and what it cannot read, and says what that was", async () => {
    using box = new Sandbox(
      repo(".", { "a/CLAUDE.md": new Uint8Array([255]), ".trimwrit/rules.jsonl": "{", "b/x": "" }),
    );
    Deno.symlinkSync(".", box.path("loop"));
    Deno.symlinkSync("ledger.jsonl", box.path(".trimwrit/ledger.jsonl"));
    Deno.chmodSync(box.path("b"), 0);
    const { code, stdout, stderr } = await box.run("audit", "--json");
    Deno.chmodSync(box.path("b"), 0o755);
    assertEquals(code, 0, stderr);
    assertEquals([JSON.parse(stdout).summary.harness_count, JSON.parse(stdout).repos[0].corrections], [1, null]);
    assertMatch(stderr, /a\/CLAUDE\.md is not UTF-8[^]*ledger\.jsonl[^]*rules\.jsonl: line 1/);
  });

  it("gives no all-clear for a scan of zero files", async () => {
    using box = new Sandbox();
    const { stdout, stderr } = await box.run("audit", "--roots", ".", "none");
    assertEquals(stdout, "0 harness files in 0 repos.\n");
    assertStringIncludes(stderr, "no harness file was found");
  });
});
