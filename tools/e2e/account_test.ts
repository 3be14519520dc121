import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { hookSettings, litter, startReplay } from "../testing/replay.ts";
import { REPOSITORY } from "../testing/sandbox.ts";

const json = JSON.stringify;
const RULE = { "CLAUDE.md": "MARKrule" };
const RUN = ["run", "--no-ablation", "--quiet"];
const WRITE = { tool: "Write", input: { file_path: "SUMMARY.md", content: "x" } };
const TOKEN = "sk-ant-oat01-dummy";
const SUBSCRIPTION = {
  "~/.claude/.credentials.json": json({
    claudeAiOauth: { accessToken: TOKEN, expiresAt: 4e12, scopes: ["user:inference"], subscriptionType: "max" },
  }),
};

/** The value of an expression over the host's `client`, in the sandbox. */
async function evaluate(box, expression) {
  const script = `import { claudeClient } from ${json(join(REPOSITORY, "core/host/claude/run/client.ts"))};
    const [client, signal] = [claudeClient("claude", Deno.cwd()), new AbortController().signal];
    const stage = { files: [], programs: [], tools: [], arrivals: [] };
    const request = { prompt: "Go.", model: "claude-opus-5-5", maxTurns: 5, tools: ["Write"], plugins: [], stage, isolated: true };
    console.log(JSON.stringify(await ${expression}));`;
  const argv = [Deno.execPath(), "run", "--allow-all", "--config", join(REPOSITORY, "deno.json"), "-"];
  return JSON.parse((await box.exec(argv, { stdin: script })).stdout);
}

describe("who pays", () => {
  it("is the subscription, when the API key was declined", async () => {
    const state = { customApiKeyResponses: { rejected: ["dummy-key-for-the-mock".slice(-20)] } };
    await using replay = await startReplay({ ...RULE, ...SUBSCRIPTION, "~/.claude.json": json(state) });
    await replay.box.ok(...RUN);
    assertEquals(replay.mock.requests.map(({ credential }) => credential), [TOKEN]);
    assertMatch((await evaluate(replay.box, "client.payer(signal)")).account, /^the subscription/);
  });

  it("is the committed helper, and only after trust", async () => {
    await using replay = await startReplay({ ...RULE, ".claude/settings.json": json({ apiKeyHelper: "echo hush" }) });
    const { box, mock } = replay;
    delete box.env.ANTHROPIC_API_KEY;
    const { code, stderr } = await box.run(...RUN, "--model", "claude-opus-5-5");
    assertEquals([code, mock.requests.length], [2, 0]);
    assertStringIncludes(stderr, "sets apiKeyHelper for the login. Read it, then run trimwrit trust");
    assert(!(await box.ok("trust")).includes("hush"));
    await box.ok(...RUN);
    assertEquals(mock.requests.map(({ credential }) => credential), ["hush"]);
  });

  it("is a gateway, with its own model names and the variables that it and its helper need", async () => {
    const env = {
      VAULT_ADDR: "vault",
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: "4096",
      ANTHROPIC_DEFAULT_SONNET_MODEL: "claude-sonnet",
    };
    await using replay = await startReplay({
      ...RULE,
      "~/.claude/settings.json": json({ model: "team-default", apiKeyHelper: "echo from-$VAULT_ADDR", env }),
      "evals/0001-line/graders/judged.md": "---\ntype: llm\ncriteria: It is a line.\n---\n",
    });
    const { box, mock } = replay;
    delete box.env.ANTHROPIC_API_KEY;
    await box.run(...RUN);
    const seen = mock.requests.slice(0, 2).map(({ model, credential, body }) => [model, credential, body.max_tokens]);
    assertEquals(seen, [["team-default", "from-vault", 4096], ["claude-sonnet", "from-vault", 4096]]);
  });

  it("is nobody without a login: doctor warns, and an agent is sent to a terminal", async () => {
    await using replay = await startReplay(RULE);
    const { box } = replay;
    delete box.env.ANTHROPIC_API_KEY;
    assertMatch((await box.run("doctor")).stdout, /warn +login +there is none/);
    box.env.CLAUDECODE = "1";
    assertStringIncludes((await box.run(...RUN)).stderr, "run this in your own terminal");
  });
});

describe("a call", () => {
  const stops = [
    ["a spend limit", { status: 400, message: "You have reached your specified API usage limits." }, "account", 1],
    ["a disabled organization", { status: 400, message: "This organization has been disabled." }, "account", 1],
    ["Bedrock's unknown model", { status: 400, message: "The provided model identifier is invalid." }, "model", 1],
    ["a rejection of every request", { status: 400, message: "Konto gesperrt" }, "account", 2],
    ["a rejection of it alone", ({ text }) => text.includes("Go.") ? { status: 400 } : "OK", undefined, 2],
    ["a per-minute limit", { status: 429, headers: { "retry-after": "35" } }, "usage limit", 1, 35],
    ["a limit with no time", { status: 429, headers: { "retry-after": "90" } }, "usage limit", 1, 60],
  ];
  for (const [name, reply, outage, calls, wait] of stops) {
    it(`tells ${name}`, async () => {
      await using replay = await startReplay({}, reply);
      const { failure } = await evaluate(replay.box, "client.run({ ...request, timeoutSeconds: 60 }, signal)");
      const prompts = new Set(replay.mock.requests.map(({ text }) => text.includes("Go.")));
      assertEquals([failure.outage, prompts.size], [outage, calls]);
      // The client adds up to a quarter, at random.
      const waits = failure.retryAfterSeconds;
      assert(wait ? waits >= wait && waits <= Math.ceil(wait * 1.25) : waits === undefined, `${waits}`);
    });
  }

  it("stops at paid overage", async () => {
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-overage-status": "allowed",
    };
    await using replay = await startReplay({ ...RULE, ...SUBSCRIPTION }, { text: "ok", headers });
    delete replay.box.env.ANTHROPIC_API_KEY;
    const { code, stderr } = await replay.box.run(...RUN, "--runs", "4");
    assertEquals([code, replay.mock.requests.length], [4, 1]);
    assertStringIncludes(stderr, "extra usage");
  });

  it("that times out gives the cost of its finished turns, marked incomplete", async () => {
    await using replay = await startReplay({}, [{ ...WRITE, usage: { output_tokens: 30_000 } }, { hang: true }]);
    const run = await evaluate(replay.box, "client.run({ ...request, timeoutSeconds: 8 }, signal)");
    assertEquals([run.failure.reason, run.costUsd > 0.5, run.costIncomplete], ["timed out after 8s", true, true]);
  });

  it("ends when trimwrit is killed, and the next one removes its folder", async () => {
    let killed = false;
    await using replay = await startReplay(RULE, ({ n }) => {
      if (n > 1) return "ok";
      Deno.kill(Number(replay.box.read("pid")), "SIGKILL");
      killed = true;
      return { hang: true };
    });
    const { box } = replay;
    await box.exec(["sh", "-c", 'echo $$ > pid; exec "$@"', "sh", ...box.program, ...RUN]);
    assertEquals([killed, litter(box).length], [true, 1]);
    const isRunning = async () =>
      (await box.exec(["ps", "-A", "-ww", "-o", "args="])).stdout.includes(`${box.tmp}/trimwrit-`);
    for (let tries = 0; await isRunning(); tries++) {
      assert(tries < 150, "the client is still running");
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    await box.ok(...RUN);
    assertEquals(litter(box), []);
  });

  it("is measured when the case's own pattern denied a command", async () => {
    const script = [{ tool: "Bash", input: { command: "npm install" } }, "ok"];
    await using replay = await startReplay(RULE, script, 'allowed_tools: ["Bash(pnpm *)"]');
    await replay.box.ok("trust");
    const { error, requests } = (await replay.arms("CLAUDE.md")).with;
    assertEquals([error, requests[1].results[0].isError], [null, true]);
  });
});

/** Lays a folder over /etc, read-only and for one process tree alone. */
const OVERLAY = ["unshare", "-rm", "sh", "-c", 'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && exec "$@"'];
const canOverlay = await new Deno.Command("env", { args: [...OVERLAY, join(REPOSITORY, "docs"), "true"] }).output();

describe("under managed settings", { skip: !canOverlay.success }, () => {
  async function managed(settings, files = {}) {
    const all = { ...RULE, ...files, "~/etc/claude-code/managed-settings.json": json(settings) };
    const replay = await startReplay(all, [WRITE, "ok"], "allowed_tools: [Write]");
    replay.box.program = [...OVERLAY, replay.box.path("~/etc"), ...replay.box.program];
    return replay;
  }

  it("a rule file is measured with hooks switched off, and a hook is refused for free", async () => {
    const hooks = { ".claude/settings.json": hookSettings("Stop", "true") };
    await using replay = await managed({ allowManagedHooksOnly: true }, hooks);
    await replay.box.ok("trust");
    const { stderr } = await replay.box.run("run", "--target", ".claude/settings.json");
    assertStringIncludes(stderr, "allowManagedHooksOnly");
    assertEquals(replay.mock.requests.length, 0);
    assertEquals((await replay.arms("CLAUDE.md")).with.error, null);
  });

  it("a run whose allowed tool was denied is unmeasured", async () => {
    await using replay = await managed({ allowManagedPermissionRulesOnly: true });
    assertMatch((await replay.arms("CLAUDE.md")).without.error, /denied a call of Write/);
  });
});
