import { assertEquals, assertMatch, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../../tools/testing/env.ts";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { hostNamed } from "../../registry.ts";
import { Cap, Spender } from "../../spender.ts";
import { tokenClient } from "./client.ts";
import { stageInto } from "./stage.ts";

const { signal } = new AbortController();
const BARE = { prompt: "p", model: "m", maxTurns: 1, timeoutSeconds: 5, tools: [], plugins: [], isolated: true };
const stageOf = (text, path = "/project/RULES.md") => stageInto("RULES.md")("/project", [{ path, text }]);

function scripted(reply) {
  const calls = [];
  const call = (asked) => {
    calls.push(asked);
    return Promise.resolve({
      text: "ok",
      failure: null,
      tokens: 400,
      cutShort: false,
      actions: [],
      sent: "",
      ...reply,
    });
  };
  return { calls, client: tokenClient(() => ({ title: "Other", call, payer: () => undefined })) };
}

describe("a client that reports tokens", () => {
  it("counts a run only when every line of the rules was sent", async () => {
    const request = { ...BARE, stage: stageOf("- One.\r\n- Two.\r\n") };
    assertEquals((await scripted({ sent: "- One.\n- Two." }).client.run(request, signal)).failure, null);
    assertMatch((await scripted({ sent: "- One.\n- Tw" }).client.run(request, signal)).failure.reason, /did not reach/);
  });

  it("pays for no run of a skill, or of a case with another host's tools", async () => {
    const { client, calls } = scripted();
    for (const more of [{ stage: stageOf("x", "/project/a/SKILL.md") }, { stage: stageOf(""), tools: ["Write"] }]) {
      assertMatch((await client.run({ ...BARE, ...more }, signal)).failure.reason, /Other/);
    }
    assertEquals(calls, []);
  });

  it("reads a structured answer in a fence, and says when there is none", async () => {
    const ask = (text) => scripted({ text }).client.ask({ ...BARE, schema: {} }, signal);
    assertEquals((await ask('```json\n{ "a": 1 }\n```')).text, '{"a":1}');
    assertEquals((await ask("Sorry.")).failure, { reason: "the model gave no structured answer" });
  });

  it("stops before a call that could pass the cap", async () => {
    const [{ client, calls }, cap, said] = [scripted(), new Cap(1000, 0, "tokens"), []];
    const spender = new Spender({ client, cap, model: "m", signal, onStatement: (text) => said.push(text) });
    for (let i = 0; i < 3; i++) await spender.ask(BARE);
    assertEquals([calls.length, cap.total, cap.reached], [2, "800 tokens", true]);
    assertEquals(said, ["Calls go to m. The cap is 1,000 tokens."]);
  });

  it("puts an import in its place, with the arm's text, and none from outside the project", () => {
    using box = new Sandbox({ "more.md": "On disk.", "~/key.md": "Secret." });
    const stage = stageInto("RULES.md", (text) => text.match(/(?<=@)\S+/g) ?? [])(box.path("."), [
      { path: box.path("RULES.md"), text: `@more.md\n@${box.path("~/key.md")}` },
      { path: box.path("more.md"), text: "In the arm." },
    ]);
    assertEquals(stage.files, [{ path: "RULES.md", text: `In the arm.\n@${box.path("~/key.md")}` }]);
    assertEquals(stage.arrivals.map(({ source }) => source), ["RULES.md", "more.md"]);
  });

  it("starts no Codex on rules past its 32 KiB", async () => {
    using box = new Sandbox();
    using _ = shareHome(box);
    const { clientFor, stageHarness } = await (await hostNamed("codex")).runner();
    const stage = stageHarness(box.path("."), [{ path: box.path("AGENTS.md"), text: `${"é".repeat(16384)}\n- Late.` }]);
    const { failure } = await clientFor("no-such-program", box.path(".")).run({ ...BARE, stage }, signal);
    assertMatch(failure.reason, /did not reach the model: Codex cuts the rule files at 32768 bytes/);
  });

  it("takes Gemini's settings with a null model or a number in quotes", async () => {
    using box = new Sandbox({
      "~/.gemini/settings.json": '{"model":{"name":"gemini-3.8-flash"},"general":{"maxAttempts":"2"}}',
      ".gemini/settings.json": '{"model":{"name":null},"general":{"maxAttempts":null}}',
    });
    using _ = shareHome(box);
    const { defaultModel } = await (await hostNamed("gemini")).runner();
    assertEquals(await defaultModel("gemini", box.path("."), signal), "gemini-3.8-flash");
  });

  for (
    const [text, cause] of [
      ['model = "m"\nkey = sk-secret\n', /^Invalid TOML document: .* \(line 2\)$/],
      ['project_doc_max_bytes = "65536"\n', /^bad value: project_doc_max_bytes: /],
    ]
  ) {
    it(`names the fault in Codex's ${JSON.stringify(text)}`, async () => {
      using box = new Sandbox({ "~/.codex/config.toml": text });
      using _ = shareHome(box);
      const { harnessAt } = await (await hostNamed("codex")).loading();
      assertMatch(harnessAt(box.path(".")).unreadable[0].reason, cause);
    });
  }

  it("names the key of a login that it cannot read", async () => {
    using box = new Sandbox({ "~/.codex/config.toml": "model_provider = 3\n" });
    using _ = shareHome(box);
    const { clientFor } = await (await hostNamed("codex")).runner();
    await assertRejects(() => clientFor("codex", box.path(".")).payer(signal), Error, "model_provider");
  });

  for (
    const [name, files, account] of [
      ["codex", { "~/.codex/auth.json": '{"tokens":{}}' }, "your ChatGPT login"],
      ["codex", { "~/.codex/auth.json": '{"OPENAI_API_KEY":"k"}' }, "the API key that codex login stored"],
      ["gemini", { "~/.gemini/.env": '\ufeffexport GEMINI_API_KEY="k" # mine\r\n' }, "the API key in GEMINI_API_KEY"],
      [
        "gemini",
        { "~/.gemini/settings.json": '{"security":{"auth":{"selectedType":"oauth-personal"}}}' },
        "your Google login",
      ],
    ]
  ) {
    it(`names ${account}`, async () => {
      using box = new Sandbox(files);
      using _ = shareHome(box);
      const { clientFor } = await (await hostNamed(name)).runner();
      assertEquals((await clientFor(name, box.path(".")).payer(signal)).account, account);
    });
  }
});
