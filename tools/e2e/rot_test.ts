import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { calls, result, says, transcript, user } from "../bench/transcripts/records.ts";
import { Sandbox } from "../testing/sandbox.ts";

const ago = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

function rule(id, set = {}, at = ago(60)) {
  return { kind: "rule", rule: id, ref: `uid-${id}`, at, set: { status: "live", text: "Be plain.", ...set } };
}

function grader(name, fields) {
  return { [`evals/${name}/prompt.md`]: "Explain.\n", [`evals/${name}/graders/g.md`]: `---\n${fields}\n---\n` };
}

const banning = (name, pattern) => grader(name, `type: regex\npattern: '${pattern}'\nmatch: not_contains`);

describe("trimwrit rule rot", () => {
  it("tells shipped from caught from quiet, and counts each real breach once", async () => {
    using box = new Sandbox({
      ".trimwrit/ledger.jsonl": lines(
        rule("R1", { cases: ["hype"] }),
        rule("R2", { cases: ["skip"] }),
        rule("R3", { cases: ["summary"] }),
        rule("R4"),
        rule("R5", {}, ago(2)),
        rule("R6", { details: { guard: { path: "dist" } } }),
        rule("R7", { status: "removed" }),
      ),
      ...banning("hype", "seamless"),
      ...grader("skip", "type: tool_used\ntool: Bash\ninput_match: no-verify\nmin: 0\nmax: 0"),
      ...grader("summary", "type: regex\npattern: Summary"),
      "~/.trimwrit/door-refusals.jsonl": lines({ at: ago(1), door: "rule-guard", rule: "uid-R2" }),
      "~/.trimwrit/evidence.jsonl": lines(
        { uid: "a", rule: "uid-R4", relation: "violation", quote: "Again!", at: ago(3).slice(0, 10), session: "s" },
        { uid: "b", rule: "uid-R5", relation: "conflict", quote: "Be ornate", at: ago(1), session: "s" },
      ),
    });
    const hype = [user("Explain"), says("It is seamless.")];
    const refused = [
      user("Commit"),
      calls("t", "Bash", { command: "git commit --no-verify" }),
      result("t", "PreToolUse:Bash hook error: rule-guard: no", true, { toolDenialKind: "permission-rule" }),
      says("I will fix the hook."),
    ];
    box.write({
      "~/.claude/projects/p/s1.jsonl": transcript([...hype, ...refused], { cwd: box.dir }),
      "~/.claude/projects/p/fork.jsonl": transcript(hype, { cwd: box.dir }),
      "~/.claude/projects/p/old.jsonl": transcript(hype, { cwd: box.dir, sessionId: "old", timestamp: ago(70) }),
      "~/.claude/projects/q/other.jsonl": transcript(hype, { sessionId: "other" }),
    });
    const { code, stdout } = await box.run("rule", "rot", "--json");
    const { rules } = JSON.parse(stdout);
    assertEquals(rules.map(({ rule, state, breaches }) => `${rule} ${state} ${Object.values(breaches)}`), [
      "R1 shipped 0,0,0,1",
      "R4 shipped 0,0,1,0",
      "R2 caught 1,0,0,0",
      "R3 quiet 0,0,0,0",
      "R6 quiet 0,0,0,0",
      "R5 new 0,0,0,0",
    ]);
    assertEquals(code, 1);
    assertMatch((await box.run("rule", "rot")).stdout, /and shipped\n {2}R1[^]*hype\/g[^]*R6[^]*ends its guard/);
  });

  it("calls no rule quiet that it could not watch", async () => {
    using box = new Sandbox({
      ".trimwrit/ledger.jsonl": lines(rule("R1", { cases: ["slow"] }), rule("R2")),
      ...banning("slow", "(x+)+y"),
    });
    const states = async () =>
      JSON.parse(await box.ok("rule", "rot", "--json")).rules.map((one) => one.rule + one.state);
    assertEquals(await states(), ["R1unobserved", "R2unobserved"]);
    box.write({ "~/.claude/projects/p/s1.jsonl": transcript([user("Go"), says("x".repeat(60))], { cwd: box.dir }) });
    assertEquals(await states(), ["R2quiet", "R1unobserved"]);
  });
});
