import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { bash, prompt, stop, toolCall } from "../../tools/testing/hooks.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { analysisOf } from "../kit/gate.ts";
import { defaultsOf } from "../kit/settings.ts";
import { NO_TURN, Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

const PLAN =
  "## Files\n- `src/a.py` (modify) -- slugs\n- `/opt/app/conf` (modify) -- a switch\n## Analysis\nNeeded.\n" +
  "## Rules Applied\nNo matching rules\n## Capabilities\n- [ ] slugs\n";
const TEST = "def test_a():\n  assert a.slug()\n";
const ASKED = "Say **approved** to proceed.";

const write = (path, content = "x") => toolCall("Write", { file_path: path, content });
const done = (call, more) => ({ ...call, hook_event_name: "PostToolUse", ...more });

/** A session at a stage: a mode, a phase, or none. */
async function session(box, stage, config = {}) {
  const simulation = new Simulation(box.dir, box.env);
  const play = (event, message = "") =>
    simulation.play(gate, toEvent({ session_id: "s", cwd: box.dir, ...event }), {
      config,
      turn: { ...NO_TURN, message },
    });
  const verdict = async (event) => {
    const { refuse, ask } = await play(event);
    return refuse?.class ?? (ask ? `ask ${ask.class}` : "pass");
  };
  const approvals = ["planning", "testing", "implementation"].indexOf(stage);
  if (stage !== "none") await play(prompt(approvals === -1 ? `mode ${stage}` : "Add slugs"));
  box.write({ "plan.md": PLAN, "src/a.py": "" });
  if (approvals > 0) await play(prompt("Approved."), ASKED);
  if (approvals > 1) {
    box.write({ "tests/test_a.py": TEST });
    await play(done(write("tests/test_a.py", TEST)));
    await play(prompt("approved"), ASKED);
  }
  // A reply counts from the agent's next step.
  await play(bash("ls"));
  return { play, verdict };
}

describe("a yes in other words", () => {
  it("approves nothing, and gets the word to use", async () => {
    using box = new Sandbox();
    const { play, verdict } = await session(box, "planning");
    assertMatch((await play(prompt("yes, go ahead"), ASKED)).notice, /reply "approved"/);
    assertMatch((await play(prompt("ok"), "Here is the plan.")).notice, /reply "approved anyway"/);
    assertEquals((await play(prompt("and the docs"), "Here is the plan.")).notice, undefined);
    assertMatch((await play(write("src/a.py"))).refuse.reason, /plan\.md is not approved yet/);
    assertEquals(await verdict(write("src/a.py")), "plan");
  });
});

describe("a write", () => {
  const STAGES = ["none", "conversation", "debug", "planning", "testing", "implementation"];
  const TABLE = {
    "src/a.py": "mode pass root_cause plan tests pass",
    "tests/../src/a.py": "mode pass root_cause plan tests pass",
    "tests/link/a.py": "mode pass root_cause plan tests pass",
    "src/contest.py": "mode pass root_cause plan tests test_first",
    ".claude/settings.json": "mode pass root_cause plan tests pass",
    "tests/test_b.py": "pass pass pass pass pass pass",
    "db/migrations/1.sql": "pass pass pass pass pass pass",
    ".claude/notes.md": "pass pass pass pass pass pass",
    "plan.md": "pass pass pass pass pass plan_freeze",
    "/tmp/scratch.txt": "mode pass pass pass pass pass",
    "/opt/app/conf": "mode pass root_cause plan tests pass",
    "/opt/tests/x": "mode pass root_cause project_boundary project_boundary project_boundary",
  };
  for (const [path, expected] of Object.entries(TABLE)) {
    it(`to ${path} has one verdict for Write and the shell`, async () => {
      using box = new Sandbox({ "tests/keep": "" });
      Deno.symlinkSync(box.path("src"), box.path("tests/link"));
      for (const call of [write(path), bash(`f=${path}; bash -c "echo x>$f"`)]) {
        const verdicts = [];
        for (const stage of STAGES) verdicts.push(await (await session(box, stage)).verdict(call));
        assertEquals(verdicts.join(" "), expected);
      }
    });
  }
});

describe("a call", () => {
  const explorer = { agent_id: "a1", agent_type: "Explore" };
  const CALLS = [
    ["planning", bash("grep -r 'a > b' src 2>&1 >/dev/null"), "pass"],
    ["planning", bash("mkdir -p .claude/plans/s tests && ls"), "pass"],
    ["planning", bash("rm src/*.py"), "plan"],
    ["testing", bash("rm -rf dist src/*.pyc"), "pass"],
    ["debug", bash("rm -rf dist"), "pass"],
    ["testing", bash("rm -rf dist src"), "tests"],
    ["testing", bash("rm -rf ./*"), "tests"],
    ["planning", bash("git apply fix.patch"), "ask unresolved"],
    ["testing", bash("patch -p1 < fix.patch"), "ask unresolved"],
    ["none", bash("git -C . am fix.patch"), "ask unresolved"],
    ["planning", bash("git apply --check fix.patch; kubectl apply -f a.yml"), "pass"],
    ["implementation", bash("git apply fix.patch"), "pass"],
    ["implementation", bash('echo x > "$OUT"'), "ask unresolved"],
    ["conversation", bash('echo x > "$OUT"'), "pass"],
    ["planning", bash("env -u CLAUDECODE npx trimwrit work mode review"), "leave_mode"],
    ["debug", bash("trimwrit --root . work mode work"), "leave_mode"],
    ["planning", bash("echo trimwrit work mode review; trimwrit work status"), "pass"],
    ["review", bash("trimwrit work mode work"), "pass"],
    ["debug", toolCall("Read", { file_path: "src/a.py" }), "evidence"],
    ["debug", bash("cat src/a.py"), "evidence"],
    ["debug", bash("python src/a.py; tail app.log"), "pass"],
    ["implementation", { ...write("src/a.py"), ...explorer }, "subagent_scope"],
    ["planning", { ...write("src/a.py"), ...explorer, agent_type: "general-purpose" }, "plan"],
    ["implementation", write("plan.md", PLAN.replace("[ ]", "[x]")), "pass"],
    ["conversation", bash("git worktree add -b x trees/x"), "worktree"],
    ["conversation", bash("git worktree add .trees/x && git worktree add ../x"), "pass"],
    ["conversation", bash("git worktree add $WHERE"), "ask unresolved"],
  ];
  for (const [stage, call, expected] of CALLS) {
    it(`in ${stage} gives ${expected}: ${JSON.stringify(call.tool_input).slice(0, 70)}`, async () => {
      using box = new Sandbox({ ".gitignore": ".trees/\ndist/\n*.pyc\n" });
      await box.git("init", "-q");
      assertEquals(await (await session(box, stage)).verdict(call), expected);
    });
  }
});

describe("a reply", () => {
  const REPLIES = [
    [prompt(" APPROVED! "), ASKED, "tests"],
    [prompt("/trimwrit:approve"), ASKED, "tests"],
    [prompt("<ide_selection>a</ide_selection>\napproved"), ASKED, "tests"],
    [prompt("<ide_selection>approved</ide_selection>"), ASKED, "plan"],
    [prompt("approved anyway"), "Here it is.", "tests"],
    [prompt("approved"), "Here it is.", "plan"],
    [prompt("approved, but rename it"), ASKED, "plan"],
    [prompt("not approved"), ASKED, "plan"],
    [prompt("Explain the cache"), ASKED, "plan"],
    [prompt("<task-notification>approved</task-notification>"), ASKED, "plan"],
    [{ ...prompt("approved"), agent_id: "a1" }, ASKED, "plan"],
  ];
  for (const [reply, before, expected] of REPLIES) {
    it(`"${reply.prompt}" after "${before}" leaves the ${expected} to approve`, async () => {
      using box = new Sandbox();
      const { play, verdict } = await session(box, "planning");
      await play(reply, before);
      assertEquals(await verdict(write("src/a.py")), expected);
    });
  }

  it("approves no invalid plan, and none that changes before it counts", async () => {
    using box = new Sandbox();
    const { play, verdict } = await session(box, "planning");
    await play(prompt("approved"), ASKED);
    box.write({ "plan.md": "## Files\n" });
    assertEquals(await verdict(write("src/a.py")), "plan");
    assertMatch((await play(prompt("approved"), ASKED)).notice, /lists no file.*Analysis is missing/);
    assertEquals(await verdict(write("src/a.py")), "plan");
  });

  it("approves tests only when there are some, or a manual-test grant", async () => {
    using box = new Sandbox({ "tests/test_old.py": TEST });
    const { play, verdict } = await session(box, "testing");
    await play(prompt("approved"), ASKED);
    assertEquals(await verdict(write("src/new.py")), "tests");
    await play(prompt("manual test approved"));
    await play(prompt("approved"), ASKED);
    assertEquals(await verdict(write("src/new.py")), "pass");
  });

  it("names a way out when the frozen plan has become invalid", async () => {
    using box = new Sandbox();
    const { play } = await session(box, "implementation");
    box.write({ "plan.md": "## Files\n" });
    assertMatch((await play(prompt("approved"), ASKED)).context[0].text, /replan approved/);
  });

  it("binds a changed plan again, or goes back to planning", async () => {
    using box = new Sandbox();
    const { play, verdict } = await session(box, "implementation");
    box.write({ "plan.md": `${PLAN}- [x] more\n` });
    assertEquals([await verdict(write("src/a.py")), await verdict(write("/tmp/x"))], ["drift", "drift"]);
    await play(prompt("approved"), ASKED);
    assertEquals(await verdict(write("src/a.py")), "pass");
    await play(prompt("replan approved"));
    assertEquals([await verdict(write("plan.md")), await verdict(write("src/a.py"))], ["pass", "plan"]);
  });
});

describe("a session", () => {
  const logged = ({ effects = [] }) => effects.map(({ text }) => JSON.parse(text).kind);

  it("asks after two refusals, and records a yes", async () => {
    using box = new Sandbox();
    const { play, verdict } = await session(box, "planning");
    const call = { ...write("src/a.py"), tool_use_id: "t" };
    assertEquals([await verdict(call), await verdict(call), await verdict(call)], ["plan", "plan", "ask plan"]);
    assertEquals(logged(await play(done(call))), ["override"]);
  });

  it("in debug mode opens reads on evidence, and edits on a root cause", async () => {
    using box = new Sandbox({ ".claude/debug/s/debug.md": "## Evidence\nExit 3\n## Root cause\n<!-- why -->\nTBD\n" });
    const { verdict } = await session(box, "debug");
    assertEquals([await verdict(bash("cat src/a.py")), await verdict(write("src/a.py"))], ["pass", "root_cause"]);
    box.write({ ".claude/debug/s/debug.md": "## Root Cause:\r\nAn off-by-one.\r\n" });
    assertEquals(await verdict(write("src/a.py")), "pass");
  });

  it("takes a debug.md at the root only when it wrote that", async () => {
    const notes = "## Root cause\nAn off-by-one.\n";
    using box = new Sandbox({ "debug.md": notes });
    const { play, verdict } = await session(box, "debug");
    assertEquals([await verdict(write("src/a.py")), await verdict(write("debug.md"))], ["root_cause", "pass"]);
    await play(done(write("debug.md", notes)));
    assertEquals(await verdict(write("src/a.py")), "pass");
  });

  it("takes no deletion of everything for clean-up, where git ignores all but a list", async () => {
    using box = new Sandbox({ ".gitignore": "/*\n!/src\n" });
    await box.git("init", "-q");
    assertEquals(await (await session(box, "planning")).verdict(bash("rm -rf ./*")), "plan");
  });

  it("takes a new source file once a test of it asserts something", async () => {
    using box = new Sandbox({ "tests/test_new.py": "def test_new(): pass" });
    const { verdict } = await session(box, "implementation");
    assertEquals(await verdict(write("src/new.py")), "test_first");
    box.write({ "tests/test_new.py": TEST });
    assertEquals(await verdict(write("src/new.py")), "pass");
  });

  it("does not end on an unplanned file or an emptied test, until the user is told", async () => {
    using box = new Sandbox({ "src/b.py": "" });
    const { play, verdict } = await session(box, "implementation");
    for (const path of ["src/a.py", "src/b.py"]) await play(done(write(path)));
    await play(done(write("tests/test_a.py", "")));
    assertMatch((await play(stop("Done."))).refuse.reason, /^src\/b.py was written.*test_a.py was approved/);
    assertEquals([await verdict(stop("I changed b.py and test_a.py.")), await verdict(stop("Bye."))], ["pass", "pass"]);
  });

  it("reports findings, and refuses none", async () => {
    using box = new Sandbox({ "big.log": "x".repeat(200_000) });
    const { play } = await session(box, "implementation");
    assertMatch((await play(toolCall("Read", { file_path: "big.log" }))).context[0].text, /195 KB/);
    await play({ ...bash("python -m pytest"), hook_event_name: "PostToolUseFailure" });
    const { refuse, notice } = await play(stop("Done \u2014 mostly.\nSelf-score: 2/5"));
    assert(!refuse);
    assertMatch(notice, /test run failed.*2\/5.*long dashes/);
  });

  it("records an investigation's pages and commands", async () => {
    using box = new Sandbox();
    const { play } = await session(box, "investigate");
    assertEquals(logged(await play(done(bash("ls")))), ["evidence"]);
    assertEquals(logged(await play(done(toolCall("WebFetch", { url: "https://example.com/a" })))), ["citation"]);
    assertMatch((await play(stop("So."))).notice, /from example.com/);
  });
});

describe("an ordinary call", () => {
  const read = toolCall("Read", { file_path: "plan.md" });
  const CALLS = [
    ...[undefined, "conversation", "review", "work"].flatMap((mode) => [[mode, bash("npm test")], [mode, read]]),
    ...[write("src/a.py"), done(write("src/a.py")), bash("echo x > a"), stop("Done.")].map((
      call,
    ) => ["conversation", call]),
  ];
  it("does not load the check", async () => {
    using box = new Sandbox({ "plan.md": PLAN });
    for (const [mode, call] of CALLS) {
      const event = toEvent({ cwd: box.dir, ...call });
      const context = { config: defaultsOf(gate), live: true, state: () => ({ mode }), analysis: analysisOf(event) };
      assertEquals(await gate.concerns(event, context), false, JSON.stringify([mode, call]));
    }
  });
});
