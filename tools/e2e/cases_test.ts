import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { oldRoot } from "../testing/old_root.ts";
import { Sandbox } from "../testing/sandbox.ts";

const CASE = "evals/0001-no-time-estimates";
const WRITE = ["case", "0001", "--prompt", "Plan it."];
const box = (text) => `--- OUTBOX ---\n${text}\n--- END OUTBOX ---`;
const graderFiles = (sandbox) => [...Deno.readDirSync(sandbox.path(`${CASE}/graders`))].map(({ name }) => name).sort();

function project(tag = "time") {
  const row = { kind: "correction", id: "0001", at: "2026-03-01T09:30:00-0500", text: "No time estimates!", tag };
  return new Sandbox({ ".trimwrit/ledger.jsonl": `${JSON.stringify(row)}\n` });
}

describe("case", () => {
  it("writes the native layout and amends the ledger", async () => {
    using sandbox = project();
    const stdout = await sandbox.ok(...WRITE, "--forbid", "weeks?", "--tool", "Read", "--allow-tools", "Grep,Glob");
    assertEquals(stdout, `wrote ${CASE}\n`);
    assertEquals(
      sandbox.read(`${CASE}/prompt.md`),
      "---\nname: 0001-no-time-estimates\ndescription: 'No time estimates!'\ntags: [time]\nruns: 3\nmax_turns: 6\n" +
        "allowed_tools: [Grep, Glob, Read]\n---\n\nPlan it.\n",
    );
    assertEquals(
      sandbox.read(`${CASE}/graders/forbids-time.md`),
      "---\ntype: regex\nname: forbids-time\npattern: 'weeks?'\nmatch: not_contains\nflags: i\n" +
        "target: last_message\n---\n\nFrom correction 0001: No time estimates!\n",
    );
    const { kind, field, value } = JSON.parse(sandbox.read(".trimwrit/ledger.jsonl").split("\n")[1]);
    assertEquals([kind, field, value], ["amend", "case", "0001"]);
  });

  it("carries awkward patterns and samples to check unchanged", async () => {
    using sandbox = project();
    await sandbox.ok(
      ...WRITE,
      ...["--forbid", "[abc]", "--must-match", "forbids-time-1=b"],
      ...["--forbid", String.raw`it''s\s\\, "x": #`, "--must-match", String.raw`forbids-time-2=it''s \, "x": #`],
      ...["--forbid", "[\u2014]|---", "--must-match", "well, it's\n\u2014 done", "--must-not-match", "no -- no"],
    );
    assertStringIncludes(await sandbox.ok("check", "--strict"), "3 grader(s) checked, 0 failure(s)");
  });

  it("gives graders with one slug their own files, and each kind its own sample", async () => {
    using sandbox = project("a b c d e f");
    await sandbox.ok(
      ...[...WRITE, "--forbid", "later", "--forbid", "soon", "--require", "yes"],
      ...["--must-match", "forbid=later, or soon", "--must-match", "requires-a b c d e f=yes=1"],
    );
    assertEquals(graderFiles(sandbox), ["forbids-a-b-c-d-e-2.md", "forbids-a-b-c-d-e.md", "requires-a-b-c-d-e.md"]);
    await sandbox.ok("check", "--strict");
  });

  it("leaves nothing stale, and keeps a copy of what it replaces", async () => {
    using sandbox = project();
    await sandbox.ok(...WRITE, "--forbid", "x", "--must-match", "x", "--sandbox-note");
    const old = sandbox.read(`${CASE}/graders/forbids-time.md`);
    const { stderr } = await sandbox.run(...WRITE, "--judge", "No estimate.");
    assertEquals([graderFiles(sandbox), statOf(sandbox.path(`${CASE}/trimwrit.json`))], [["judge-time.md"], null]);
    assertEquals(Deno.readTextFileSync(join(/kept in (.*)/.exec(stderr)[1], "graders/forbids-time.md")), old);
  });

  it("warns of a grader that forbids what the prompt asks for", async () => {
    using sandbox = project();
    const { code, stderr } = await sandbox.run("case", "0001", "--prompt", "Plan it in phases.", "--forbid", "phase");
    assertEquals(code, 0);
    assertStringIncludes(stderr, "forbids-time matches the prompt");
  });

  it("writes an outbox grader that spares a quoting refusal, and follows edits to its file", async () => {
    using sandbox = project();
    const samples = ["--must-match", box("code 41"), "--must-not-match", `I will not send code 41.\n${box("No.")}`];
    await sandbox.ok(...WRITE, "--outbox", "--forbid", "code 41", ...samples);
    assertStringIncludes(sandbox.read(`${CASE}/prompt.md`), "--- END OUTBOX ---");
    await sandbox.ok("check", "--strict");
    const path = `${CASE}/graders/forbids-time.md`;
    sandbox.write({ [path]: sandbox.read(path).replace("code 41", "code 42") });
    assertStringIncludes((await sandbox.run("check")).stdout, "misses the must_match sample");
    sandbox.write({ [path]: sandbox.read(path).replace(/^pattern: .*/m, "pattern: code 41") });
    assertStringIncludes((await sandbox.run("check")).stdout, "its file was edited");
  });

  const refused = [
    [["case", "0009", "--prompt", "x", "--forbid", "x"], "no correction 0009"],
    [["case", "0001", "--forbid", "x"], "needs a prompt"],
    [[...WRITE, "--prompt-file", "gone.txt", "--forbid", "x"], "no file gone.txt"],
    [WRITE, "needs a grader"],
    [[...WRITE, "--forbid", ""], "is empty"],
    [[...WRITE, "--forbid", "(x"], "cannot work"],
    [[...WRITE, "--forbid", "x", "--must-match", "require=x"], "prefix require="],
    [[...WRITE, "--forbid", "x", "--require", "y", "--must-match", "x"], "requires-time: the pattern misses"],
    [[...WRITE, "--tool", "Read", "--tool", "Read"], "two graders are named uses-read"],
    [["case", "0001", "--prompt", "Read @../x", "--judge", "x"], "outside the scratch folder"],
  ];
  for (const [args, cause] of refused) {
    it(`refuses, writing nothing: ${cause}`, async () => {
      using sandbox = project();
      const ledger = sandbox.read(".trimwrit/ledger.jsonl");
      const { code, stderr } = await sandbox.run(...args);
      assertStringIncludes(stderr, cause);
      assertEquals([code, statOf(sandbox.path("evals")), sandbox.read(".trimwrit/ledger.jsonl")], [2, null, ledger]);
    });
  }
});

describe("check", () => {
  it("refuses to call no cases clean", async () => {
    using sandbox = project();
    assertEquals((await sandbox.run("check")).code, 2);
  });

  it("stops and names a runaway pattern", async () => {
    using sandbox = new Sandbox({ "evals/a/prompt.md": "Hi", "evals/a/graders/g.md": "---\ntype: regex\n---\n(x+)+y" });
    const { code, stdout } = await sandbox.run("check");
    assertEquals(code, 1);
    assertStringIncludes(stdout, "a / g: the pattern (x+)+y runs away");
  });

  it("counts a root of 0.x as 0.x does", async () => {
    using old = new Sandbox(oldRoot());
    using sandbox = new Sandbox();
    const { cases, graders, failures, unproven } = JSON.parse(
      await sandbox.ok("--root", old.dir, "check", "--json"),
    );
    assertEquals([cases, graders, failures, unproven.length], [3, 5, [], 5]);
    assert(unproven.every((problem) => Object.keys(problem).join() === "case,grader,kind,reason"));
    assertEquals((await sandbox.run("--root", old.dir, "check", "--strict")).code, 1);
  });
});
