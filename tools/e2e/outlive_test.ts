import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { dirname } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { HINT_LINE } from "../../core/host/shared/install/hook_line.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const PROJECT = ".claude/settings.json";
const event = (name, rest = {}) => ({ stdin: JSON.stringify({ hook_event_name: name, session_id: "s", ...rest }) });

describe("committed hooks", () => {
  it("give a teammate without trimwrit one hint, and no failure", async () => {
    using box = new Sandbox();
    await using mock = await startMock([{ tool: "Bash", input: { command: "ls" } }, "ok"]);
    useMock(box, mock);
    await box.ok("install", "claim-gate", "irreversible-guard", "context", "--scope", "project");
    assertEquals(JSON.parse(await box.ok("lint", "--json")).findings, []);
    Deno.removeSync(box.path("~/.trimwrit"), { recursive: true });
    const flags = ["--output-format", "stream-json", "--verbose", "--include-hook-events", "--allowedTools", "Bash"];
    const { stdout } = await box.exec([CLAUDE, "-p", ...flags], { stdin: "Go." });
    const answers = stdout.trim().split("\n").map((line) => JSON.parse(line)).filter(({ subtype }) =>
      subtype === "hook_response"
    );
    assert(answers.length > 3);
    assertEquals(answers.filter(({ exit_code }) => exit_code !== 0), []);
    assertEquals(answers.filter(({ output }) => output).map(({ hook_event }) => hook_event), ["SessionStart"]);
    assertStringIncludes((await box.run("doctor")).stdout, "finds no trimwrit");
  });

  it("of version 1.0.0 are renewed, and leave a committed file only when its scope is named", async () => {
    const command = 'PATH="${TRIMWRIT_HOME:-$HOME/.trimwrit}/bin:$PATH" trimwrit gate claim-gate || exit 1';
    using box = new Sandbox({ [PROJECT]: JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }) });
    assertMatch(await box.ok("install", "claim-gate", "--scope", "project"), /^brought the handlers/);
    const text = box.read(PROJECT);
    const { Stop, SessionStart } = JSON.parse(text).hooks;
    assertEquals([Stop.length, SessionStart.at(-1).hooks[0].command], [1, HINT_LINE]);
    await box.git("init", "-q");
    await box.git("add", ".");
    const { code, stderr } = await box.run("uninstall", "--all", "--root", box.home);
    assertEquals([code, box.read(PROJECT)], [0, text]);
    await box.ok(.../trimwrit (uninstall .*)/.exec(stderr)[1].split(" "));
    assertEquals(box.read(PROJECT), "{}");
  });
});

describe("a client that ignores args", () => {
  it("is named by install and doctor, and has no prompt blocked", async () => {
    using box = new Sandbox({ "bin/claude": "#!/bin/sh\necho '2.1.117 (Claude Code)'\n" });
    Deno.chmodSync(box.path("bin/claude"), 0o755);
    box.env.PATH += `:${box.path("bin")}`;
    assertMatch((await box.run("install", "claim-gate")).stderr, /2\.1\.117 .* 2\.1\.139/);
    assertMatch((await box.run("doctor")).stdout, /2\.1\.117 starts only/);
    const { code, stdout } = await box.exec(box.program, event("UserPromptSubmit"));
    assertEquals(code, 0);
    assertMatch(JSON.parse(stdout).systemMessage, /claude update/);
    assertEquals((await box.exec(box.program, { stdin: "other text" })).code, 2);
  });
});

describe("a binary in a package manager's folder", () => {
  const skip = Deno.env.get("TRIMWRIT_TEST_PROGRAM") !== "binary";
  it("is followed through an upgrade and outlived, with advice that runs", { skip }, async () => {
    using box = new Sandbox();
    const [program, launcher] = ["~/lib/node_modules/p/trimwrit", "~/.trimwrit/bin/trimwrit"].map((one) =>
      box.path(one)
    );
    Deno.mkdirSync(dirname(program), { recursive: true });
    Deno.copyFileSync(box.program[0], program);
    box.program = [program];
    await box.ok("install", "work-gate");
    const refused = await box.exec([program, "trust"], { env: { CLAUDECODE: "1" } });
    assertStringIncludes(refused.stderr, `Run ${program} trust in`);

    const renews = async () => {
      const { ino } = Deno.lstatSync(launcher);
      await box.exec([launcher, "gate", "work-gate"], event("UserPromptSubmit", { prompt: "Hello" }));
      return Deno.lstatSync(launcher).ino !== ino;
    };
    assertEquals(await renews(), false);
    Deno.utimeSync(program, 1, 1);
    assertEquals(await renews(), true);
    Deno.truncateSync(program, 1000);
    assertEquals(await renews(), false);
    Deno.removeSync(box.path("~/lib"), { recursive: true });

    const write = { cwd: box.dir, tool_name: "Write", tool_input: { file_path: box.path("a.ts"), content: "" } };
    const { stdout } = await box.exec([launcher, "gate", "work-gate"], event("PreToolUse", write));
    const advised = /Run: (.*?) \(MODE/.exec(stdout)[1].replace("MODE", "work");
    assertEquals((await box.exec(["sh", "-c", advised])).code, 0);
    assertEquals((await box.exec([launcher, "uninstall", "--all"])).code, 0);
    assertEquals(statOf(launcher), null);
  });
});
