import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useMock } from "../testing/client.ts";
import { addRule, NEEDED, obedient, rowsOf, USELESS } from "../testing/harness.ts";
import { startMock } from "../testing/mock_api.ts";
import { litter } from "../testing/replay.ts";
import { PROGRAMS, Sandbox } from "../testing/sandbox.ts";

describe("the whole loop", () => {
  it("keeps the needed rule, deletes the inert one and changes no other byte", async () => {
    using box = new Sandbox({ "CLAUDE.md": "\uFEFF# Café \u2014 notes\r\n\r\nTrailing spaces stay.  \r\n" });
    await using mock = await startMock(obedient);
    useMock(box, mock);
    await addRule(box, "banana", NEEDED);
    const withNeededOnly = box.read("CLAUDE.md");
    await addRule(box, "kumquat", `${USELESS}\n\nNot even in a second paragraph.`);
    const withBoth = box.read("CLAUDE.md");

    const run = await box.run("run", "--decide", "--batch", "3", "--ablate", "rule", "--jobs", "2");
    assertEquals(run.code, 0, run.stderr);
    assertMatch(run.stderr, /^at most \d+ runs\nCalls go to claude-\S+-\d/);
    assertMatch(run.stdout, /0001-no-banana +with 6\/6 +without 0\/6 +P\(helps\) 0.999 +earns its place/);
    assertMatch(run.stdout, /0002-no-kumquat +with 18\/18 +without 18\/18 +P\(helps\) 0.500 +INERT/);
    assertMatch(run.stdout, /sessions started: 48\ncost: \$0\.\d*[1-9]/);
    assertEquals(mock.requests.length, 48);
    const kumquat = mock.requests.filter(({ text }) => text.includes("Task 0002"));
    assert(kumquat.every(({ text }) => text.includes(NEEDED)), "the other rule is in both arms");
    assertEquals(kumquat.filter(({ text }) => text.includes("second paragraph")).length, 18);
    assert(rowsOf(box, "evals/results/history.jsonl").every((line) => line.cost_usd > 0 && line.uid));

    const preview = await box.ok("prune", "--results");
    assertStringIncludes(preview, `-${USELESS}`);
    assertEquals(box.read("CLAUDE.md"), withBoth);
    assertMatch(await box.ok("prune", "--results", "--apply"), /1 rule\(s\) removed, about \d+ tokens saved/);
    assertEquals(box.read("CLAUDE.md"), withNeededOnly);

    assertStringIncludes(await box.ok("run", "--decide", "--batch", "3", "--ablate", "rule"), "sessions started: 0");
    await box.ok("rule", "restore", "R0002");
    assertEquals(box.read("CLAUDE.md"), withBoth);
    assertEquals([...Deno.readDirSync(box.tmp)].filter(({ name }) => name.startsWith("trimwrit")), []);
  });

  for (const name of Deno.env.get("TRIMWRIT_TEST_PROGRAM") ? ["binary", "bundle"] : ["source"]) {
    it(`is shown by demo with no client and no login (${name})`, async () => {
      using box = new Sandbox();
      box.program = PROGRAMS[name];
      const shown = await box.ok("demo");
      for (
        const part of [
          "simulated",
          "earns its place",
          "INERT",
          "\n-- This project uses pnpm",
          "\n-Never use emoji",
          "1 rule(s) removed",
        ]
      ) {
        assertStringIncludes(shown, part);
      }
      assertEquals([...litter(box), ...Deno.readDirSync(box.dir)], []);
    });
  }
});
