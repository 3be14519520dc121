import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { addRule, MODEL, NEEDED, obedient, rowsOf, USELESS } from "../../tools/testing/harness.ts";
import { InProcess } from "../../tools/testing/in_process.ts";

const HISTORY = "evals/results/history.jsonl";
const RUN = ["run", "--model", MODEL, "--jobs", "2"];
const DECIDE = [...RUN, "--decide", "--batch", "3", "--ablate", "rule"];

async function project(reply = obedient) {
  const box = new InProcess({ "CLAUDE.md": "# Notes\n" });
  const client = useFakeClient(box, reply);
  await addRule(box, "banana", NEEDED);
  const json = async (...args) => JSON.parse(await box.ok(...args, "--json"));
  return { box, client, json, [Symbol.dispose]: () => box[Symbol.dispose]() };
}

describe("run", () => {
  it("refuses flags that contradict each other, before spending", async () => {
    using p = await project();
    for (
      const [flags, cause] of [
        ["--model sonnet", "alias"],
        ["--no-ablation --decide", "--no-ablation"],
        ["--no-ablation --ablate rule", "--no-ablation"],
        ["--budget 10", "only with --decide"],
        ["--decide --runs 2", "--runs"],
        ["--decide --batch 0", "--batch"],
        ["--decide --batch 3 --budget 5", "--budget"],
        ["--decide --plan adaptive --batch 2", "--batch"],
        ["--shard 3/2", "--shard"],
        ["--case nothing", "nothing"],
        ["--target gone.md", "no target file"],
        ["--evals elsewhere", "no case"],
      ]
    ) {
      const { code, stderr } = await p.box.run("run", ...flags.split(" "));
      assertEquals(code, 2, flags);
      assertStringIncludes(stderr, cause);
    }
    assertEquals(p.client.requests.length, 0);
  });

  it("writes the table, evidence and history, and keeps other cases' results under --case", async () => {
    using p = await project();
    await addRule(p.box, "kumquat", USELESS);
    const table = await p.box.ok(...RUN, "--runs", "1");
    assertStringIncludes(table, "0001-no-banana                         1.00      0.00   +1.00  earns its place");
    assertMatch(table, /0002-no-kumquat +1.00 +1.00 +\+0.00 {2}INERT/);
    const evidence = p.box.read("evals/results/runs/0001-no-banana/without-0.md");
    assertMatch(evidence, /passed: false\nscore: 0.0\n[^]*seeded_sha256: \w{64}[^]*forbids-banana: FAIL[^]*a banana/);
    assertEquals(rowsOf(p.box, HISTORY).map((row) => row.answered_by), Array(4).fill({ [MODEL]: 1 }));
    await p.box.ok(...RUN, "--runs", "1", "--case", "0001");
    assertEquals(Object.keys(JSON.parse(p.box.read("evals/results/latest.json"))).length, 2);
  });

  it("exits 1 when the case fails with its rule", async () => {
    using p = await project(() => "banana");
    const { code, stdout } = await p.box.run(...RUN, "--runs", "1", "--no-ablation");
    assertEquals([code, p.client.requests.length], [1, 1]);
    assertStringIncludes(stdout, "FAIL");
  });

  it("never grades a non-answer, and fails on one only when asked", async () => {
    using p = await project(() => "API Error: overloaded");
    const { cases: [{ summary, arms }] } = await p.json(...RUN, "--runs", "1");
    assertEquals([summary.with, summary.delta, arms.with[0].unmeasured, arms.with[0].grades], [null, null, true, []]);
    assertEquals((await p.box.run(...RUN, "--runs", "1", "--fail-on-unmeasured")).code, 1);
  });

  it("keeps a single answer that crosses --max-usd, and calls the cases that it did not reach unmeasured", async () => {
    using p = await project();
    await addRule(p.box, "kumquat", USELESS);
    const { code, stdout } = await p.box.run(...RUN, "--max-usd", "0.0001", "--fail-on-unmeasured");
    assertEquals([code, p.client.requests.length], [1, 1]);
    assertMatch(stdout, /0001-no-banana +1.00 [^]*1 case\(s\) unmeasured/);
  });

  it("does not run a case that fails its own proof", async () => {
    using p = await project();
    const grader = "---\ntype: regex\npattern: apple\nmust_match: [pear]\n---\n";
    p.box.write({ "evals/0001-no-banana/graders/broken.md": grader });
    assertStringIncludes(await p.box.ok(...RUN), "UNCHECKED");
    assertEquals(p.client.requests.length, 0);
  });

  it("does not run a rule that the model could never see", async () => {
    using p = await project();
    p.box.write({ "CLAUDE.md": p.box.read("CLAUDE.md").replace(NEEDED, `<!-- ${NEEDED} -->`) });
    assertStringIncludes(await p.box.ok(...DECIDE), "would not reach the model");
    assertEquals(p.client.requests.length, 0);
  });
});

describe("run --decide", () => {
  it("resumes after a budget, and counts a line that a merge doubled once", async () => {
    using p = await project();
    const first = await p.json(...DECIDE, "--budget", "8");
    assertEquals([first.sessions, first.cases[0].summary.status], [6, "budget"]);
    p.box.write({ [HISTORY]: p.box.read(HISTORY).repeat(2) + '{"torn": ' });
    const { stdout, stderr } = await p.box.run(...DECIDE, "--json");
    assertStringIncludes(stderr, "line 13 is damaged");
    const { sessions, cases: [{ summary }] } = JSON.parse(stdout);
    assertEquals([sessions, summary.verdict, summary.measured], [6, "keep", { with: 6, without: 6 }]);
  });

  it("keeps both arms through an edit elsewhere, and the without arm through a rewording", async () => {
    using p = await project();
    await p.box.ok(...DECIDE);
    p.box.write({ "CLAUDE.md": `More.\n${p.box.read("CLAUDE.md")}`, "evals/0001-no-banana/.DS_Store": "x" });
    assertEquals((await p.json(...DECIDE)).cases[0].summary.status, "decided-earlier");
    await p.box.ok("integrate", "0001", "--rule", "Do not ever say banana.");
    const { cases: [{ arms, summary }] } = await p.json(...DECIDE);
    assertEquals([arms.with.length, arms.without.length, summary.verdict], [3, 0, "keep"]);
    assertEquals((await p.json(...DECIDE, "--threshold", "0.5", "--budget", "6")).cases[0].summary.measured.without, 3);
  });

  for (const [kind, stuck] of [["empty answers", " "], ["server errors", { status: 500 }]]) {
    it(`decides the other cases when one draws only ${kind}`, async () => {
      using p = await project((ctx) => ctx.text.includes("Task 0002") ? stuck : obedient(ctx));
      await addRule(p.box, "kumquat", USELESS);
      const flags = [...DECIDE, "--jobs", "6", "--max-runs", "6"];
      const { cases, stopped } = await p.json(...flags);
      assertEquals([cases[0].summary.verdict, cases[1].summary.status, stopped], ["keep", "unmeasurable", null]);
      assertEquals((await p.json(...flags)).sessions, 0);
    });
  }

  for (const [status, kind] of [[401, "login"], [500, "server"]]) {
    it(`exits 4 on a ${kind} outage, which does not use up the cap`, async () => {
      let down = true;
      using p = await project((ctx) => down ? { status } : obedient(ctx));
      const flags = [...DECIDE, "--max-runs", "1", "--jobs", "1"];
      const { code, stderr } = await p.box.run(...flags);
      assertEquals(code, 4);
      assertStringIncludes(stderr, `outage (${kind})`);
      assertEquals(rowsOf(p.box, HISTORY).map((line) => line.stopped), ["unmeasured"]);
      down = false;
      assertEquals((await p.json(...flags)).cases[0].summary.measured, { with: 1, without: 1 });
    });
  }

  it("splits cases between shards, whose histories add up when concatenated", async () => {
    using p = await project();
    await addRule(p.box, "bananas", "Do not say bananas either.");
    const histories = [];
    for (const shard of ["1/2", "2/2"]) {
      const { cases } = await p.json(...DECIDE, "--shard", shard, "--max-runs", "1");
      assertEquals(cases.map(({ name }) => name.slice(0, 4)), [`000${shard[0]}`]);
      histories.push(p.box.read(HISTORY));
    }
    p.box.write({ [HISTORY]: histories.join("") });
    const { sessions, cases } = await p.json(...DECIDE, "--max-runs", "1");
    assertEquals([sessions, ...cases.map(({ summary }) => summary.measured.with)], [0, 1, 1]);
  });

  it("gives the same result for any --jobs", async () => {
    using p = await project();
    const sequential = await p.box.ok(...DECIDE, "--jobs", "1");
    Deno.removeSync(p.box.path("evals/results"), { recursive: true });
    assertEquals(await p.box.ok(...DECIDE, "--jobs", "4"), sequential);
  });
});
