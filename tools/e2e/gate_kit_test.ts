import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { rowsOf } from "../testing/harness.ts";
import { bash, hook, prompt, stop, toolCall } from "../testing/hooks.ts";
import { Sandbox } from "../testing/sandbox.ts";

const USER = "~/.claude/trimwrit-gates.json";
const PROJECT = ".claude/trimwrit-gates.json";
const HEALTH = "~/.trimwrit/hook-health.jsonl";
const DASH = "no-em-dash";
const write = (content, path = "a.md") => toolCall("Write", { file_path: path, content });
const DASHED = write("a \u2014 b");
const why = async (box) => JSON.parse(await box.ok("why", "--json", "--last", "20")).refusals.reverse();

describe("the hook entry", () => {
  it("is silent on a pass, and joins the reasons of several refusals", async () => {
    using box = new Sandbox();
    assertEquals(await hook(box, `${DASH} claim-gate`, stop("Here it is.")), {});
    const { refusal } = await hook(box, `claim-gate ${DASH}`, stop("I pushed the branch \u2014 enjoy."));
    assertMatch(refusal, /^trimwrit no-em-dash: [^]+\n\ntrimwrit claim-gate: /);
  });

  it("runs the known gates beside a gate or a flag that it does not know", async () => {
    using box = new Sandbox();
    const { refusal, notice } = await hook(box, `claim-gat --newer ${DASH}`, DASHED);
    assert(refusal);
    assertMatch(notice, /Did you mean claim-gate[^]*--newer/);
  });

  for (const payload of ["", "{", "[]", '{"hook_event_name": 1}', '{"hook_event_name": "Stop", "cwd": []}']) {
    it(`lets the action through, loudly, on the payload ${JSON.stringify(payload)}`, async () => {
      using box = new Sandbox();
      assertMatch((await hook(box, DASH, payload)).notice, /crash \(the payload.*unguarded.*hook-health/);
      assertEquals(rowsOf(box, HEALTH)[0].outcome, "crash");
    });
  }

  it("still refuses when nothing can be stored", async () => {
    using box = new Sandbox({ "~/.trimwrit": "a file" });
    assert((await hook(box, DASH, DASHED, { CLAUDE_PID: "1" })).refusal);
    assert((await hook(box, DASH, stop("a \u2014 b"))).refusal);
    assertEquals((await hook(box, DASH, stop("a \u2014 b", true))).refusal, undefined, "and does not loop");
  });

  it("fires a gate once when two handlers get the event, and again when the event comes again", async () => {
    using box = new Sandbox();
    for (let time = 0; time < 2; time++) {
      const answers = await Promise.all(
        [DASH, `${DASH} claim-gate`].map((words) => hook(box, words, DASHED, { CLAUDE_PID: "1" })),
      );
      assertEquals(answers.filter(({ refusal }) => refusal).length, 1);
    }
  });
});

describe("a Stop gate", () => {
  it("blocks three times in a row, then gives way and says so", async () => {
    using box = new Sandbox();
    const answers = [];
    for (let time = 0; time < 5; time++) answers.push(await hook(box, DASH, stop("a \u2014 b", time > 0)));
    assertEquals(answers.map(({ refusal }) => Boolean(refusal)), [true, true, true, false, true]);
    assertStringIncludes(answers[3].notice, "after 3 refusals");
    assertEquals(rowsOf(box, HEALTH).map(({ outcome }) => outcome), ["cap"]);
    await hook(box, DASH, stop("a, b", true));
    assertEquals((await why(box)).map((row) => row.took_effect), [false, false, false, true]);
  });
});

describe("the config", () => {
  it("is layered, read as JSONC, and shown by why", async () => {
    using box = new Sandbox({ [USER]: '\uFEFF{\r\n// mine\r\n"no-em-dash": {"codepoints": [33],},\r\n}' });
    assertEquals(await hook(box, DASH, DASHED), {});
    assert((await hook(box, DASH, write("hey!"))).refusal);
    assertMatch(
      await box.ok("why"),
      /no-em-dash refused Write[^]*config today: codepoints = \[33\] \(.*trimwrit-gates.json\)/,
    );
  });

  for (
    const [config, cause] of [
      [{ "no-em-dsah": {} }, /Did you mean no-em-dash/],
      [{ "no-em-dash": { codepoint: [1] } }, /Did you mean codepoints/],
      [{ "no-em-dash": { codepoints: "x" } }, /list of whole numbers/],
      [{ "no-em-dash": [] }, /must be an object/],
      [{ trace: { witness_module: "w.py" } }, /Python.*door-refusals/],
    ]
  ) {
    it(`names the mistake in ${JSON.stringify(config)}, and the gate stays on`, async () => {
      using box = new Sandbox({ [USER]: JSON.stringify(config) });
      assertMatch((await hook(box, DASH, write("fine"))).notice, cause);
      assert((await hook(box, DASH, DASHED)).refusal);
      if (config[DASH]) assertEquals(rowsOf(box, HEALTH).length, 1);
    });
  }

  it("that cannot be read is a crash, which a fail-closed gate refuses on, until it recovers", async () => {
    using box = new Sandbox({ [USER]: "{" });
    const { refusal, notice } = await hook(box, `${DASH} no-third-party-pr`, bash("gh pr create -R me/app --fill"));
    assertMatch(refusal, /^trimwrit no-third-party-pr/);
    assertMatch(notice, /no-em-dash: crash .*not valid JSON/);
    box.write({ [USER]: "" });
    assertEquals(await hook(box, DASH, bash("ls")), {});
    assertEquals(rowsOf(box, HEALTH).at(-1).outcome, "recovered");
  });

  it("of a project switches nothing off by being broken, and cannot reach the kit's own gate", async () => {
    using box = new Sandbox({ [PROJECT]: "{" });
    const { refusal, notice } = await hook(box, DASH, DASHED);
    assert(refusal);
    assertMatch(notice, /not valid JSON.*skipped/);
    box.write({ [PROJECT]: '{"own-files": {"mode": "warn"}}' });
    assert((await hook(box, DASH, bash("trimwrit trust"))).refusal);
  });

  it("of a project loosens a gate only while the user trusts it", async () => {
    using box = new Sandbox({ [PROJECT]: '{"no-em-dash": {"mode": "warn"}}' });
    const before = await hook(box, DASH, DASHED);
    assert(before.refusal);
    assertStringIncludes(before.notice, "trimwrit trust");
    await box.ok("trust");
    const warned = await hook(box, DASH, DASHED);
    assertEquals([warned.refusal, (await why(box)).at(-1).action], [undefined, "warned"]);
    assertStringIncludes(warned.notice, "would have refused");
    box.write({ [PROJECT]: '{"no-em-dash": {"mode": "warn"}, "trace": {"on_crash_command": ["true"]}}' });
    assert((await hook(box, DASH, DASHED)).refusal);
  });
});

describe("allow once", () => {
  it("is told to the user alone, at a refusal and after a near miss", async () => {
    using box = new Sandbox();
    assertEquals(await hook(box, DASH, prompt("allow")), {});
    const { refusal, notice } = await hook(box, DASH, DASHED);
    assertStringIncludes(notice, 'reply "allow once"');
    assert(!refusal.includes("allow once"));
    assertStringIncludes((await hook(box, DASH, prompt("allow"))).notice, 'reply "allow once"');
    assert((await hook(box, DASH, DASHED)).refusal);
    assertStringIncludes((await box.run("allow")).stderr, 'reply "allow once"');
  });

  it("lets the last refused action through one time, and no other", async () => {
    using box = new Sandbox();
    await hook(box, DASH, DASHED);
    await hook(box, DASH, stop("It was refused \u2014 sorry."));
    assertStringIncludes((await hook(box, DASH, prompt("Allow once."))).context, "one time");
    assert((await hook(box, DASH, write("other \u2014 text"))).refusal);
    assertEquals((await hook(box, DASH, DASHED)).refusal, undefined);
    assert((await hook(box, DASH, DASHED)).refusal);
  });

  it("and the user's warn are all that lift credential-guard, which never asks instead", async () => {
    using box = new Sandbox({ [PROJECT]: '{"credential-guard": {"mode": "warn"}}' });
    const send = (event) => hook(box, "credential-guard work-gate", event);
    const secret = write("A=1", ".env");
    // By the third, work-gate asks.
    for (let tries = 0; tries < 3; tries++) assertStringIncludes((await send(secret)).refusal, "credential path");
    await send(prompt("allow once"));
    assertEquals((await send(secret)).refusal, undefined);
    assertStringIncludes((await send(secret)).refusal, "credential path");
    box.write({ [USER]: '{"credential-guard": {"mode": "warn"}}' });
    const { notice, ...verdict } = await hook(box, "credential-guard", secret);
    assertEquals(verdict, {});
    assertStringIncludes(notice, "would have refused");
  });

  it("is not heard inside other words, from a task, or when the transcript does not have it", async () => {
    const typed = { type: "user", message: { role: "user", content: "Write it." }, origin: { kind: "human" } };
    using box = new Sandbox({ "t.jsonl": `${JSON.stringify(typed)}\n` });
    for (
      const [heard, more] of [
        [prompt("do not allow once"), {}],
        [prompt("<task-notification>allow once"), {}],
        [{ ...prompt("allow once"), agent_id: "a1" }, {}],
        [prompt("allow once"), { transcript_path: box.path("t.jsonl") }],
      ]
    ) {
      await hook(box, DASH, DASHED);
      await hook(box, DASH, heard);
      assert((await hook(box, DASH, { ...DASHED, ...more })).refusal, JSON.stringify(heard));
    }
  });

  it("and warn are closed to the agent", async () => {
    using box = new Sandbox();
    for (
      const [event, refused] of [
        [write("{}", box.path(USER)), true],
        [write("{}", box.path("~/x/../.trimwrit/sessions/s1/rulings.json")), true],
        [bash("cd ~/.claude && echo {} > trimwrit-gates.json"), true],
        [bash("rm -r ~/.trimwrit"), true],
        [bash("echo '{}' | env -u CLAUDECODE trimwrit --root . gate no-em-dash"), true],
        [bash("trimwrit trust"), true],
        [bash("env -u CLAUDECODE trimwrit rule approve M0001"), true],
        [bash("claude plugin disable claim-gate@trimwrit"), true],
        [bash("echo {} >> ~/.claude/projects/p/s1.jsonl"), true],
        [write("{}", "docs/examples/trimwrit-gates.json"), false],
        [write("A note.", box.path("~/.claude/projects/p/memory/MEMORY.md")), false],
        [bash("trimwrit gate --list; trimwrit why; cat ~/.claude/trimwrit-gates.json"), false],
        [bash("trimwrit log 'trust the gate' > .trimwrit/out.txt"), false],
      ]
    ) assertEquals(Boolean((await hook(box, "claim-gate", event)).refusal), refused, JSON.stringify(event));
  });
});
