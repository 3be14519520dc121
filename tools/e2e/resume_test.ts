import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { readText } from "../../core/base/store/files.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { until } from "../testing/until.ts";

const GATE = "resume-on-api-error";
const TEXT = `Go on; Enter C-c $HOME ^M \\n "it's" #{pane_id} $(id) d\u00e9j\u00e0;`;
const RULE = "\u2500".repeat(30);

const find = (name) => Deno.env.get("PATH").split(":").map((dir) => join(dir, name)).find((path) => statOf(path));
const [TMUX, SCREEN] = [find("tmux"), find("screen")];
const log = (box) => readText(box.path("~/.trimwrit/api-failures.log")) ?? "";
const outcomes = (box) =>
  log(box).split("\n").map((line) => line.split("\t")[3]).filter((text) => /resumed/.test(text));

/** Runs a command in a multiplexer whose socket is inside the sandbox. */
async function open(box, command, program = TMUX) {
  box.env.PATH += `:${join(program, "..")}`;
  box.env.SCREENDIR = Deno.makeTempDirSync({ dir: box.base });
  const socket = program === TMUX ? ["-S", join(box.base, "s"), "-f", "/dev/null"] : ["-S", "test"];
  const control = async (...args) => (await box.exec([program, ...socket, ...args])).stdout;
  await control(...program === TMUX ? ["new-session", "-d"] : ["-U", "-c", "/dev/null", "-dm"], "sh", "-c", command);
  return { control, [Symbol.asyncDispose]: () => control(...program === TMUX ? ["kill-server"] : ["-X", "quit"]) };
}

/** A pane that shows `prompt`, fails `times` times, and keeps what is typed into it. */
function standIn(box, { prompt = "\u276f ", config = {}, times = 1, then = ":", pid = "$$" } = {}) {
  const payload = { session_id: "s", cwd: box.dir, transcript_path: box.path("transcript"), error: "server_error" };
  box.write({
    "~/.claude/trimwrit-gates.json": JSON.stringify({ [GATE]: { delay_s: 0, text: TEXT, ...config } }),
    shown: `${RULE}\n${prompt}\n${RULE}\n`,
    failure: JSON.stringify({ ...payload, hook_event_name: "StopFailure" }),
    end: JSON.stringify({ ...payload, hook_event_name: "SessionEnd", reason: "clear" }),
  });
  const hook = `hook() { CLAUDE_PID=${pid} ${[...box.program, "gate", GATE].map(shellQuote).join(" ")} <$1 >>said; }`;
  return `${hook}; cat shown; ${"hook failure; ".repeat(times)} ${then}; cat > typed`;
}

describe("resume-on-api-error", () => {
  for (const [name, program] of [["tmux", TMUX], ["screen", SCREEN]]) {
    it(`types its text as text in ${name}`, { skip: !program }, async () => {
      using box = new Sandbox();
      await using _pane = await open(box, standIn(box, { config: { vim_mode: true } }), program);
      await until(() => outcomes(box).length > 0);
      assertEquals(outcomes(box), ["resumed"]);
      assertEquals(await until(() => box.read("typed")), `\x1bi${TEXT} (server_error)\n`);
    });
  }

  it("types once for two failures", { skip: !TMUX }, async () => {
    using box = new Sandbox();
    await using _pane = await open(box, standIn(box, { times: 2, config: { delay_s: 4 } }));
    await until(() => outcomes(box).length === 2);
    assertEquals(await until(() => box.read("typed")), `${TEXT} (server_error)\n`);
  });

  const prompt = JSON.stringify({ type: "user", message: { content: "never mind" } });
  for (
    const [why, options] of [
      ["the prompt is not empty", { prompt: "\u276f half a thought" }],
      ["the pane shows no prompt", { prompt: "$ " }],
      ["the session has gone on", { then: `echo '${prompt}' > transcript` }],
      ["the session has ended", { pid: "$(sh -c 'echo $$')" }],
      ["called the wait off", {
        then: "until [ -s ~/.trimwrit/resume/* ]; do sleep 0.1; done; hook end",
        config: { delay_s: 30 },
      }],
      ["held_check holds it", { config: { held_check: ["test", "%0", "="] } }],
    ]
  ) {
    it(`types nothing and logs: ${why}`, { skip: !TMUX }, async () => {
      using box = new Sandbox();
      await using _pane = await open(box, standIn(box, options));
      assertStringIncludes(await until(() => outcomes(box)[0]), why);
      assert(!readText(box.path("typed")));
    });
  }

  for (const [name, program] of [["tmux", TMUX], ["screen", SCREEN]]) {
    it(`resumes the real client in ${name}`, { skip: !program || !statOf(CLAUDE) }, async () => {
      using box = new Sandbox();
      await using mock = await startMock(({ text }) => text.includes("(server_error)") ? "Back." : { status: 500 });
      useMock(box, mock);
      const [command, ...args] = [...box.program, "gate", GATE];
      box.write({
        "~/.claude.json": JSON.stringify({
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY.slice(-20)] },
          projects: { [box.dir]: { hasTrustDialogAccepted: true } },
        }),
        "~/.claude/settings.json": JSON.stringify({
          hooks: { StopFailure: [{ hooks: [{ type: "command", command, args }] }] },
        }),
        "~/.claude/trimwrit-gates.json": JSON.stringify({ [GATE]: { delay_s: 2 } }),
      });
      await using _pane = await open(box, "echo $$ > pid; CLAUDE_CODE_MAX_RETRIES=0 exec claude hello", program);
      assertEquals(await until(() => outcomes(box)[0]), "resumed");
      await until(() => mock.requests.some(({ text }) => text.includes("cut short (server_error)")));
      // Left to end by itself, it would still be writing when the sandbox is removed.
      Deno.kill(Number(box.read("pid")), "SIGKILL");
    });
  }
});
