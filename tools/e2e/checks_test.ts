import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { CLAUDE, useMock } from "../testing/client.ts";
import { bash, hook, stop, toolCall } from "../testing/hooks.ts";
import { startMock } from "../testing/mock_api.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";

const CONFIG = ".claude/trimwrit-gates.json";
const NO_TODO = ["sh", "-c", '! grep -H TODO "$@"', "sh"];

const configured = (config) => new Sandbox({ [`~/${CONFIG}`]: JSON.stringify({ "check-gate": config }) });
const send = (box, event) => hook(box, "check-gate", event);
const write = (box, name, content) => toolCall("Write", { file_path: box.path(name), content });

/** Plays a Write from start to end, and gives the answer after it. */
async function land(box, name, content) {
  const call = { ...write(box, name, content), tool_use_id: crypto.randomUUID() };
  assertEquals(await send(box, call), {});
  box.write({ [name]: content });
  return send(box, { ...call, hook_event_name: "PostToolUse" });
}

describe("check-gate's commands", () => {
  it("judge a draft, and leave it to the user after three refusals", async () => {
    using box = configured({ before: [{ files: ["*.ts"], run: [...NO_TODO, "{draft}"] }] });
    assertEquals(await send(box, write(box, "a.md", "TODO")), {});
    assertStringIncludes((await send(box, bash("echo TODO > a.ts"))).refusal, "a.ts:TODO");
    for (const answer of ["refusal,notice", "refusal,notice", "question"]) {
      assertEquals(Object.keys(await send(box, write(box, "a.ts", "TODO"))).join(), answer);
    }
    assertEquals(await send(box, write(box, "a.ts", "done")), {});
    assertStringIncludes((await send(box, bash("make > a.ts"))).question, "Use Write or Edit");
  });

  it("get a file name as one argument, and report three times in a row", async () => {
    using box = configured({ after: [{ run: [...NO_TODO, "{file}"] }] });
    const name = "-a b'$(echo c).ts";
    for (let round = 0; round < 3; round++) {
      assertStringIncludes((await land(box, name, "TODO")).refusal, `${name}:TODO`);
    }
    assertEquals(Object.keys(await land(box, name, "TODO")), ["notice"]);
  });

  it("run at Stop only after a matching change, up to the cap", async () => {
    using box = configured({ stop: [{ files: ["src/"], run: ["sh", "-c", "seq 9000; exit 3"] }] });
    assertEquals(await send(box, stop("Done.")), {});
    await land(box, "src/a.ts", "a");
    for (const retry of [false, true, true]) {
      const { refusal } = await send(box, stop("Done.", retry));
      assert(refusal.length < 3000 && refusal.includes("exit code 3") && refusal.includes("\n9000"), refusal);
    }
    assertStringIncludes((await send(box, stop("Done.", true))).notice, "let through after 3");
    assertEquals(await send(box, stop("Hello.")), {});
  });

  it("are stopped at their limit, and a missing one is the user's to fix", async () => {
    using box = configured({ after: [{ run: ["./missing"] }, { run: ["sleep", "30"], timeout_seconds: 0.1 }] });
    const { refusal, notice } = await land(box, "a.ts", "a");
    assertStringIncludes(refusal, "stopped after 0.1 s");
    assertStringIncludes(notice, "./missing did not run");
  });

  it("need trust when they are a project's", async () => {
    const config = { "check-gate": { branch: true, start: [{ run: ["echo", "Ticket 7"] }] } };
    using box = new Sandbox({ [CONFIG]: JSON.stringify(config) });
    await box.git("init", "-q", "-b", "feat");
    const start = { hook_event_name: "SessionStart", source: "startup" };
    assertEquals((await send(box, start)).context, "Git branch: feat");
    await box.ok("trust");
    assertEquals(await send(box, start), { context: "Git branch: feat\n\nTicket 7" });
  });
});

describe("in the real client", () => {
  async function play(box, gate, script, ...flags) {
    await using mock = await startMock(script);
    useMock(box, mock);
    const command = `${box.program.map((word) => `'${word}'`).join(" ")} gate ${gate}`;
    const events = ["PreToolUse", "PostToolUse", "Stop", "SubagentStart", "SubagentStop"];
    const hooks = Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: "command", command }] }]]));
    const argv = [CLAUDE, "-p", "--settings", JSON.stringify({ hooks }), ...flags, "--allowedTools", "Bash,Agent"];
    const { code, stdout, stderr } = await box.exec(argv, { stdin: "Go." });
    assertEquals(code, 0, stdout + stderr);
    return mock.requests;
  }

  it("a shell write after a cd is checked, and so is the end of the turn", async () => {
    using box = configured({ after: [{ run: [...NO_TODO, "{file}"] }], stop: [{ run: [...NO_TODO, "{files}"] }] });
    const run = (command) => ({ tool: "Bash", input: { command } });
    const script = [run("mkdir sub && cd sub && echo TODO > a.ts"), "Done.", run("echo fine > a.ts"), "Fixed."];
    const requests = await play(box, "check-gate", script);
    assertStringIncludes(requests[1].last, "The write has landed");
    assertStringIncludes(requests[2].last, "before you finish");
    assertEquals(requests.length, 4);
  });

  it("the plugin's reviewer cannot write, and its finding holds a commit until the next review", async () => {
    using box = new Sandbox({
      "~/plugin/.claude-plugin/plugin.json": '{"name": "trimwrit"}',
      "~/plugin/agents/reviewer.md": Deno.readTextFileSync(`${REPOSITORY}/cli/plugin/agents/reviewer.md`),
    });
    await box.git("init", "-q");
    const input = {
      description: "Review",
      prompt: "Look.",
      subagent_type: "trimwrit:reviewer",
      run_in_background: false,
    };
    const commit = (name) => ({ tool: "Bash", input: { command: `git commit --allow-empty -m ${name}` } });
    const steps = [{ tool: "Agent", input }, commit("early"), { tool: "Agent", input }, commit("late"), "Done."];
    const isReviewer = ({ text }) => text.includes("You review a change");
    const requests = await play(
      box,
      "review-gate",
      (request) => {
        if (!isReviewer(request)) return steps[request.turn];
        return request.text.includes("Drops rows") ? "VERDICT: PASS" : "CRITICAL a.ts:1 Drops rows.\nVERDICT: FAIL";
      },
      "--plugin-dir",
      box.path("~/plugin"),
    );
    assertEquals(requests.find(isReviewer).tools.toSorted(), ["Glob", "Grep", "Read"]);
    assert(requests.some(({ last }) => last.includes("1 open CRITICAL finding")));
    assertEquals((await box.git("log", "--format=%s")).trim(), "late");
  });
});
