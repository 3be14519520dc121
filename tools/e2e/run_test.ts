import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useMock } from "../testing/client.ts";
import { addRule, MODEL, NEEDED, obedient, rowsOf } from "../testing/harness.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const HISTORY = "evals/results/history.jsonl";
const RUN = ["run", "--model", MODEL, "--jobs", "2"];
const DECIDE = [...RUN, "--decide", "--batch", "3", "--ablate", "rule"];

async function project(reply = obedient) {
  const box = new Sandbox({ "CLAUDE.md": "# Notes\n" });
  const mock = await startMock(reply);
  useMock(box, mock);
  await addRule(box, "banana", NEEDED);
  const json = async (...args) => JSON.parse(await box.ok(...args, "--json"));
  const close = async () => {
    await mock[Symbol.asyncDispose]();
    box[Symbol.dispose]();
  };
  return { box, mock, json, [Symbol.asyncDispose]: close };
}

describe("run, with the real client", () => {
  it("starts no run after one that crosses --max-usd, and tells the model nothing of the cap", async () => {
    await using p = await project(() => ({ tool: "Read", input: { file_path: "a" }, usage: { output_tokens: 5000 } }));
    await p.box.ok("case", "0001", "--prompt", "Look around.", "--tool", "Read");
    const { stderr } = await p.box.run(...RUN, "--max-usd", "0.15");
    assertEquals(p.mock.requests.length, 6, "one run, of as many turns as the case allows");
    assert(!JSON.stringify(p.mock.requests).includes("$0.15 remaining"));
    assertMatch(stderr, /a run cost more than any before it, and crossed the cap of \$0\.15/);
  });

  it("sends the judge no harness, and counts its cost", async () => {
    await using p = await project(({ text }) => text.includes("It is polite") ? "**PASS**" : "Hello.");
    await p.box.ok("case", "0001", "--prompt", "Greet me.", "--judge", "It is polite");
    const { cases: [{ arms }] } = await p.json(...RUN, "--runs", "1", "--no-ablation");
    assertEquals([arms.with[0].passed, Object.keys(arms.with[0].judge_model_usage).length], [true, 1]);
    assert(!p.mock.requests[1].text.includes(NEEDED));
    assert(arms.with[0].cost_usd > arms.with[0].model_usage[MODEL].costUSD);
  });

  it("runs a case with Bash only once the user, not the agent, has trusted it as it is", async () => {
    await using p = await project();
    const prompt = (words) => ({ "evals/0001-no-banana/prompt.md": `---\nallowed_tools: [Bash]\n---\n${words}\n` });
    const once = [...RUN, "--runs", "1", "--no-ablation"];
    p.box.write(prompt("Write a line."));
    assertMatch((await p.box.run(...once)).stderr, /may use Bash[^]*trimwrit trust/);
    assertEquals((await p.box.exec([...p.box.program, "trust"], { env: { CLAUDECODE: "1" } })).code, 2);
    assertEquals(p.mock.requests.length, 0);
    await p.box.ok("trust");
    await p.box.ok(...once);
    assert(p.mock.requests[0].tools.includes("Bash"));
    p.box.write(prompt("Do something else."));
    assertEquals((await p.box.run(...once)).code, 2);
  });

  for (const [signal, code] of [["SIGINT", 130], ["SIGTERM", 143]]) {
    it(`keeps the finished runs of a round that ${signal} cuts short`, async () => {
      await using p = await project((ctx) => {
        if (ctx.n < 3) return obedient(ctx);
        child.kill(signal);
        return { hang: true };
      });
      const [program, ...args] = [...p.box.program, ...DECIDE, "--jobs", "1"];
      const io = { stdin: "null", stdout: "null", stderr: "null" };
      const child = new Deno.Command(program, { args, cwd: p.box.dir, env: p.box.env, clearEnv: true, ...io }).spawn();
      assertEquals((await child.status).code, code);
      assertEquals(rowsOf(p.box, HISTORY).map((line) => line.measured), Array(2).fill({ with: 1, without: 0 }));
      assertEquals([...Deno.readDirSync(p.box.tmp)].filter(({ name }) => name.startsWith("trimwrit")), []);
    });
  }
});
