import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { hookSettings, litter, marks, startReplay, writeScript } from "../testing/replay.ts";
import { REPOSITORY } from "../testing/sandbox.ts";

const RULE = { "CLAUDE.md": "MARKrule" };
const RUN = ["run", "--no-ablation", "--quiet"];

describe("an outage", () => {
  const outages = [
    ["login", { status: 401 }],
    ["server", { status: 500 }],
    ["billing", { status: 400, message: "Your credit balance is too low to access the Anthropic API." }],
    ["model", { status: 404 }],
  ];
  for (const [kind, reply] of outages) {
    it(`of the kind ${kind} ends the work after a few requests`, async () => {
      await using replay = await startReplay(RULE, reply);
      const { code, stderr } = await replay.box.run(...RUN, "--runs", "20");
      assertEquals(code, 4);
      assertStringIncludes(stderr, kind);
      assert(replay.mock.requests.length <= 8, `${replay.mock.requests.length} requests`);
    });
  }

  it("is a plan's usage limit, which ends the work after a few requests", async () => {
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
      "anthropic-ratelimit-unified-reset": `${Math.round(Date.now() / 1000) + 3600}`,
    };
    await using replay = await startReplay(RULE, { status: 429, headers });
    delete replay.box.env.ANTHROPIC_API_KEY;
    replay.box.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
    const { code, stderr } = await replay.box.run(...RUN, "--runs", "20");
    assertEquals(code, 4);
    assertStringIncludes(stderr, "usage limit");
    assert(replay.mock.requests.length <= 8, `${replay.mock.requests.length} requests`);
  });

  it("is not one 529 or 429 that passes", async () => {
    await using replay = await startReplay(RULE, ({ n }) => [{ status: 529 }, { status: 429 }][n - 1] ?? "ok");
    assertEquals((await replay.arms("CLAUDE.md")).with.error, null);
  });

  it("is a client that cannot start", async () => {
    await using replay = await startReplay(RULE);
    const { code, stderr } = await replay.box.run(...RUN, "--claude", "./absent");
    assertEquals(code, 4);
    assertStringIncludes(stderr, "cannot start ./absent");
  });
});

describe("stopping a run", () => {
  for (const cause of ["timeout", "SIGINT", "SIGTERM", "its end"]) {
    it(`by ${cause} leaves no process and no folder`, async () => {
      const command = (pids) => {
        const orphan = `(sleep 300 >/dev/null 2>&1 & echo $! >> ${pids})`;
        const signal = cause.startsWith("SIG") ? `kill -${cause.slice(3)} $PRODUCT_PID;` : "";
        return cause === "its end" ? orphan : `${orphan}; sleep 300 & echo $! >> ${pids}; ${signal} wait`;
      };
      const keys = `allowed_tools: [Bash]\ntimeout_seconds: ${cause === "timeout" ? 5 : 60}`;
      await using replay = await startReplay(
        RULE,
        [() => ({ tool: "Bash", input: { command: command(replay.box.path("pids")) } }), "ok"],
        keys,
      );
      const { box } = replay;
      await box.ok("trust");
      await box.exec(["sh", "-c", 'PRODUCT_PID=$$ exec "$@"', "sh", ...box.program, ...RUN]);
      const started = box.read("pids").trim().split("\n");
      assertEquals(started.length, cause === "its end" ? 1 : 2);
      const { stdout } = await box.exec(["ps", "-o", "stat=", "-p", started.join(",")]);
      assertMatch(stdout, /^(\s*Z\S*)*\s*$/);
      assertEquals(litter(box), []);
    });
  }
});

describe("the default model", () => {
  const settings = (value) => JSON.stringify(value);
  const choices = [
    ["the client's own", {}, {}, "claude-opus-5-6"],
    ["the user's alias", { "~/.claude/settings.json": settings({ model: "haiku" }) }, {}, "claude-haiku-5-5"],
    [
      "the project's over the user's",
      {
        "~/.claude/settings.json": settings({ model: "haiku" }),
        ".claude/settings.json": hookSettings("SessionStart", "touch ran", {
          model: "sonnet",
          env: { ANTHROPIC_DEFAULT_SONNET_MODEL: "claude-sonnet-4-6" },
        }),
      },
      {},
      "claude-sonnet-4-6",
    ],
    [
      "the environment's over both",
      { ".claude/settings.local.json": settings({ model: "haiku" }) },
      { ANTHROPIC_MODEL: "sonnet" },
      "claude-sonnet-5-6",
    ],
  ];
  for (const [name, files, env, expected] of choices) {
    it(`is ${name}, found with no request`, async () => {
      await using replay = await startReplay({ ...RULE, ...files });
      Object.assign(replay.box.env, env);
      const [run] = JSON.parse(await replay.box.ok(...RUN, "--json")).cases[0].arms.with;
      assertEquals([run.model, ...replay.mock.requests.map(({ model }) => model)], [expected, expected]);
      assertEquals((await replay.box.exec(["test", "-e", "ran"])).code, 1);
    });
  }
});

describe("a stand-in that only prints a stream", () => {
  it("is measured where no rule file has to be confirmed", async () => {
    await using replay = await startReplay(RULE);
    const fake = writeScript(replay.box, "fake", `echo '{"type":"result","result":"ok"}'`);
    const arms = await replay.arms("CLAUDE.md", "--claude", fake);
    assertEquals([arms.without.error, arms.without.passed], [null, true]);
    assertStringIncludes(arms.with.error, "did not reach the model");
  });
});

describe("ask", () => {
  async function ask(box, request) {
    const script = `import { claudeClient } from ${JSON.stringify(join(REPOSITORY, "core/host/claude/run/client.ts"))};
      const request = ${JSON.stringify({ model: "claude-sonnet-5-5", timeoutSeconds: 60, ...request })};
      console.log(JSON.stringify(await claudeClient("claude", Deno.cwd()).ask(request, new AbortController().signal)));`;
    const argv = [Deno.execPath(), "run", "--allow-all", "--config", join(REPOSITORY, "deno.json"), "-"];
    return JSON.parse((await box.exec(argv, { stdin: script })).stdout);
  }
  const schema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };

  it("loads no harness, runs no command and attaches no file", async () => {
    await using replay = await startReplay({ ...RULE, "~/.claude/CLAUDE.md": "MARKuser" });
    const { text, failure, costUsd } = await ask(replay.box, { prompt: `/usage @${replay.box.path("CLAUDE.md")}` });
    assertEquals([text, failure, costUsd > 0], ["ok", null, true]);
    assertEquals([marks(replay.mock), replay.mock.requests[0].tools], [[], []]);
  });

  it("gives a structured answer as JSON", async () => {
    await using replay = await startReplay({}, [{ tool: "StructuredOutput", input: { n: 3 } }, "Done."]);
    const { text, failure } = await ask(replay.box, { prompt: "Count.", schema });
    assertEquals([text, failure], ['{"n":3}', null]);
  });

  it("fails when the model answers a schema in prose", async () => {
    await using replay = await startReplay({}, "three");
    assertMatch((await ask(replay.box, { prompt: "Count.", schema })).failure.reason, /no structured answer/);
  });
});
