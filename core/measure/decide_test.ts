import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { openRoot } from "../base/store/root.ts";
import { countCases } from "../inspect/report/cases.ts";
import { Log } from "../inspect/report/log.ts";
import { findBlocks } from "../rules/files/blocks.ts";
import { adaptivePlan } from "./adaptive_plan.ts";
import { confirm, confirmedSet } from "./confirm.ts";
import { CaseDecider } from "./decide.ts";
import { History } from "./history.ts";
import { DEFAULT_LIMITS } from "./plan.ts";
import { subjectsOf } from "./subject.ts";
import { sessionOf } from "./testdata/session.ts";
import { prepareTrial } from "./trial.ts";

const CONDITIONS = { ablate: "rule", model: "m", judgeModel: "j", threshold: 1, isolated: true, sandboxNote: false };
const GRADER = { name: "g", weight: 1, test: { type: "file_exists", glob: "ok", exists: true } };

/** Rule `a` says RULE-a and cites the cases `a-*`. `passes(prompt, harness, earlier calls of both)` is the model. */
function lab(names, passes, { drafted = false } = {}) {
  const box = new Sandbox();
  const root = openRoot(box.dir);
  const ids = [...new Set(names.map((name) => name.split("-")[0]))];
  const text = ids.map((id) => `<!-- trimwrit: ${id} case ${id} -->\nRULE-${id}\n<!-- /trimwrit -->\n`).join("\n");
  const file = { path: box.path("CLAUDE.md"), name: "CLAUDE.md", text, blocks: findBlocks("CLAUDE.md", text) };
  const own = file.blocks.map((block) => ({
    file,
    block,
    rule: { id: block.rule, uid: block.rule, target: "CLAUDE.md" },
  }));
  const subjects = subjectsOf(names.map((name) => {
    const draft = drafted ? { group: name.split("-")[0], inverted: "INVERTED" } : null;
    const testCase = { name, hash: name, prompt: name, graders: [GRADER], drafted: draft };
    return prepareTrial(root, testCase, { files: [file], own }, CONDITIONS);
  }));
  const calls = [];
  const client = {
    async run({ prompt, stage }) {
      const harness = stage.files[0].text;
      const earlier = calls.filter((call) => call.prompt === prompt && call.harness === harness).length;
      calls.push({ prompt, harness });
      await new Promise((resolve) => setTimeout(resolve, calls.length % 3));
      const passed = passes(prompt, harness, earlier);
      const created = new Map(passed ? [["ok", ""]] : []);
      const failure = passed === null ? { reason: "timed out" } : null;
      return { answer: { text: "x", toolCalls: [], created }, failure, costUsd: 0.1, modelUsage: {} };
    },
  };
  return {
    calls,
    subjects,
    report: () => countCases(root, new Log(box.path("evals/results/history.jsonl"))).latest,
    async decide({ persist, ...options } = {}) {
      const decider = new CaseDecider(new History(root), adaptivePlan(DEFAULT_LIMITS, persist), null);
      return (await decider.decide(sessionOf(decider.history, client, options), subjects)).decisions;
    },
    async confirm() {
      const candidates = own.map((placed, index) => ({ placed, subjects: [subjects[index]], earlier: [] }));
      const before = confirmedSet(new History(root), candidates).length;
      const runs = await confirm(sessionOf(new History(root), client), candidates);
      const confirmed = confirmedSet(new History(root), candidates).map(({ placed }) => placed.rule.id).sort();
      return { before, runs: runs.length, confirmed };
    },
    [Symbol.dispose]: () => box[Symbol.dispose](),
  };
}

const verdicts = (decisions) => decisions.map(({ verdict }) => verdict);
const needsOwnRule = (prompt, harness) => harness.includes(`RULE-${prompt.split("-")[0]}`);
const coin = (_prompt, _harness, earlier) => earlier % 2 === 0;

describe("the cap", () => {
  it("starts no run that an earlier call has shown to cost more", async () => {
    using l = lab(["a", "b"], needsOwnRule);
    await l.decide({ budget: 1 });
    await l.decide({ maxUsd: 0.05 });
    assertEquals(l.calls.length, 1);
    await l.decide({ maxUsd: 0.1 });
    assertEquals(l.calls.length, 2);
  });
});

describe("the adaptive plan", () => {
  it("leaves enough in the history alone for a report to give each pooled case the pool's verdict", async () => {
    using pool = lab(["a-1", "a-2", "a-3"], needsOwnRule, { drafted: true });
    assertEquals(verdicts(await pool.decide()), ["keep"]);
    assertEquals(pool.report().map(({ verdict }) => verdict), ["keep", "keep", "keep"]);
  });

  it("tells a needed, a harmful, an unneeded and a powerless rule apart", async () => {
    using l = lab(
      ["a", "b", "c", "d"],
      (
        prompt,
        harness,
      ) => ({ a: needsOwnRule("a", harness), b: !needsOwnRule("b", harness), c: true, d: false }[prompt]),
    );
    assertEquals(verdicts(await l.decide()), ["keep", "harmful", "inert", "inert-fail"]);
  });

  it("gives up early and says why, unless told to persist", async () => {
    using l = lab(["a"], coin);
    const [{ why, runs }] = await l.decide();
    assertMatch(why, /out of reach/);
    assert(runs.length < 22);
    assertEquals((await l.decide())[0].status, "exhausted-earlier");
    const [{ tallies }] = await l.decide({ persist: true });
    assertEquals([tallies.with.measured, tallies.without.measured], [30, 30]);
  });

  it("spends a short budget on verdicts, not on a first look at everything", async () => {
    using l = lab([..."abcdefgh"], needsOwnRule);
    assertEquals(verdicts(await l.decide({ budget: 22 })).filter((verdict) => verdict === "keep").length, 3);
    assertEquals(l.calls.length, 22);
  });

  it("does not give a short budget to the same silent case call after call", async () => {
    using l = lab(["a", "b"], (prompt, harness) => prompt === "a" ? null : needsOwnRule(prompt, harness));
    await l.decide({ budget: 8 });
    assertEquals(verdicts(await l.decide({ budget: 8 })), ["undecided", "keep"]);
  });

  it("makes the same runs for any number of jobs, under a budget too", async () => {
    const outcome = async (jobs) => {
      using l = lab(
        [..."abcd"],
        (prompt, ...rest) => prompt === "a" || (prompt < "c" ? coin : needsOwnRule)(prompt, ...rest),
      );
      return (await l.decide({ jobs, budget: 40 })).map(({ status, tallies }) => [status, tallies]);
    };
    assertEquals(await outcome(5), await outcome(1));
  });

  it("stays under a cap on dollars, with several jobs too", async () => {
    using l = lab(["a", "b"], () => true);
    assertEquals((await l.decide({ maxUsd: 0.75, jobs: 8 }))[0].status, "budget");
    assertEquals(l.calls.length, 7);
  });
});

describe("drafted cases", () => {
  const PROMPTS = ["a-1", "a-2", "a-3", "a-4", "a-5"];
  const obeysInversion = (_prompt, harness) => !harness.includes("INVERTED");

  it("count together, with 4 runs and one failed control for every prompt", async () => {
    using l = lab(PROMPTS, obeysInversion, { drafted: true });
    assertEquals(verdicts(await l.decide()), ["inert"]);
    for (const name of PROMPTS) {
      const own = l.calls.filter(({ prompt }) => prompt === name).map(({ harness }) => harness.trim());
      assertEquals([own.filter((text) => text === "").length, own.filter((text) => text === "INVERTED").length], [
        4,
        1,
      ]);
    }
  });

  it("are laid out once for all of their prompts", () => {
    using l = lab(PROMPTS, obeysInversion, { drafted: true });
    assertEquals(new Set(l.subjects[0].trials.flatMap(({ stages }) => [stages.with, stages.without])).size, 2);
  });

  it("prove nothing when one of them cannot fail", async () => {
    using l = lab(PROMPTS, (prompt, harness) => prompt === "a-2" || obeysInversion(prompt, harness), { drafted: true });
    const [{ verdict, why }] = await l.decide();
    assertEquals(verdict, "undecided");
    assertMatch(why, /a-2 passes even with the rule inverted/);
  });

  it("do not outvote the one prompt that needs the rule", async () => {
    const needy = (prompt, harness, earlier) => prompt === "a-5" && !harness.includes("RULE") && earlier >= 3;
    using l = lab(PROMPTS, (...call) => obeysInversion(...call) && !needy(...call), { drafted: true });
    assertEquals(verdicts(await l.decide()), ["undecided"]);
  });
});

describe("confirming", () => {
  it("needs no run when the without arm saw the file that would be left", async () => {
    using l = lab(["a"], () => true);
    await l.decide();
    assertEquals(await l.confirm(), { before: 1, runs: 0, confirmed: ["a"] });
  });

  it("lets independent rules go together, once", async () => {
    using l = lab(["a", "b", "c"], () => true);
    await l.decide();
    assertEquals(await l.confirm(), { before: 1, runs: 9, confirmed: ["a", "b", "c"] });
    assertEquals((await l.confirm()).runs, 0);
  });

  it("keeps one of two rules that cover for each other", async () => {
    using l = lab(["a", "b", "c"], (prompt, harness) => prompt === "c" || /RULE-[ab]/.test(harness));
    assertEquals(verdicts(await l.decide()), ["inert", "inert", "inert"]);
    assertEquals((await l.confirm()).confirmed, ["a", "c"]);
  });
});
