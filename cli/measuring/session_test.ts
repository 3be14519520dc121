import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../core/base/errors.ts";
import { giveCases, scriptedDraft } from "../../tools/testing/drafts.ts";
import { shareHome } from "../../tools/testing/env.ts";
import { MODEL, rowsOf } from "../../tools/testing/harness.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { invoke, parseWords } from "../arguments.ts";
import { GLOBAL_FLAGS } from "../command.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../../tools/testing/task_drafts.ts";
import { rootAt } from "../../core/base/store/root.ts";
import { survey } from "../../core/measure/trim/survey.ts";

const HISTORY = "evals/results/history.jsonl";
const LATEST = "evals/results/latest.json";
const DRAFT = scriptedDraft({
  prompts: ["Welcome a new subscriber.", "Congratulate Sam on the launch.", "Announce our summer sale."],
  ...{ forbid: "!", good: "Hello.", bad: "Hello!", inverted: "End every sentence with an exclamation mark." },
});

const CALM = scriptedCheck("answer", "Hello.", "Hello!");
const draftFor = ({ prompt }) => rulesToDraft(prompt) ? scriptedTasks(rulesToDraft(prompt), () => CALM) : DRAFT;
const greeting = ({ stage }) => stage.files.some(({ text }) => text.includes(CALM.inverted)) ? "Hello!" : "Hello.";

/** Commands in this process, on a project with a case for each word. `script(request, n)` changes the n-th reply. */
async function lab(script = () => ({}), words = ["alpha"]) {
  const box = new Sandbox({ "CLAUDE.md": "# Notes\n\n- Write calmly, with no exclamation marks.\n" });
  const home = shareHome(box);
  const p = { box, calls: 0, said: "", saidFirst: null };
  const streams = [Deno.stdout, Deno.stderr];
  for (const stream of streams) {
    stream.writeSync = (bytes) => (p.said += new TextDecoder().decode(bytes), bytes.length);
  }
  Deno.stdin.isTerminal = Deno.stderr.isTerminal = () => false;
  const reply = async (request, body) => {
    p.saidFirst ??= p.said;
    return { ...body, failure: null, costUsd: 0.01, modelUsage: {}, ...await script(request, ++p.calls) };
  };
  const client = {
    payer: () => Promise.resolve({ account: "the team's key", provider: "Example Cloud" }),
    run: (request) => reply(request, { answer: { text: greeting(request), toolCalls: [], created: new Map() } }),
    ask: (request) => reply(request, { text: request.schema ? JSON.stringify(draftFor(request)) : "PASS" }),
  };
  p.command = async (name, ...args) => {
    const { default: command } = await import(`../commands/${name}.ts`);
    const parsed = parseWords([...args, "--root", box.dir], { ...GLOBAL_FLAGS, ...command.flags });
    return await invoke(name, command, parsed, { client });
  };
  p.pay = (line) => p.command(...line.split(" "), "--model", MODEL);
  for (const [index, word] of words.entries()) {
    const id = `000${index + 1}`;
    await p.command("log", `no ${word}`, "--tag", word, "--consequence", "it reached a customer");
    await p.command("case", id, "--prompt", `Task ${id}.`, "--forbid", word, "--must-match", word);
    await p.command("integrate", id, "--route", "important", "--rule", `Avoid ${word}.`);
  }
  p.said = "";
  p[Symbol.dispose] = () => {
    for (const stream of streams) delete stream.writeSync;
    delete Deno.stdin.isTerminal;
    delete Deno.stderr.isTerminal;
    home[Symbol.dispose]();
    box[Symbol.dispose]();
  };
  return p;
}

describe("a paying command", () => {
  const caps = { "run": 15, "run --decide": 15, "trim --yes": 15, "weekly --measure": 15, "case 0001 --draft": 2 };
  for (const [line, cap] of Object.entries(caps)) {
    it(`${line} names who pays first, and keeps to $${cap}`, async () => {
      using p = await lab(() => ({ costUsd: 2 }), ["alpha", "beta"]);
      await p.pay(line);
      assertMatch(p.saidFirst, RegExp(`${MODEL} through Example Cloud, paid by the team's key. The cap is \\$${cap}`));
      assertEquals(p.calls, Math.floor(cap / 2));
    });
  }

  it("counts a run that timed out, and calls the total incomplete", async () => {
    using p = await lab(() => ({ costUsd: 0, costIncomplete: true, failure: { reason: "timed out" } }));
    await p.pay("run --max-usd 0.5 --jobs 4");
    assertEquals(p.calls, 2);
    assertMatch(p.said, /cost \$0\.50 \(incomplete/);
  });

  it("takes such a run for the dearest seen", async () => {
    using p = await lab((_, n) => n === 1 ? { costUsd: 1 } : { costIncomplete: true, failure: { reason: "late" } });
    await p.pay("run --max-usd 3.5");
    assertEquals(rowsOf(p.box, HISTORY).map((row) => row.cost_usd), [1, 1, 1]);
  });

  it("makes the first run of each case alone", async () => {
    using p = await lab(({ prompt }) => prompt.includes("0002") ? { costUsd: 2 } : {}, ["alpha", "beta"]);
    await p.pay("run --max-usd 0.5 --jobs 4");
    assertEquals(p.calls, 7);
    assertMatch(p.said, /7 finished runs kept, \$2\.06 spent/);
  });

  it("counts judges toward the cap", async () => {
    using p = await lab(({ stage }) => stage ? {} : { costUsd: 1 });
    await p.command("case", "0001", "--prompt", "Greet me.", "--judge", "It is polite");
    await p.pay("run --max-usd 2.5");
    assertEquals(p.calls, 4);
  });

  for (const line of ["run", "run --decide"]) {
    it(`${line} has stored each run before the next starts`, async () => {
      const stored = [];
      using p = await lab((_, n) => void (n > 1 && n < 6 && stored.push(rowsOf(p.box, HISTORY).length)));
      await p.pay(line);
      assertEquals(stored, [1, 2, 3, 4]);
    });
  }

  for (const outage of ["overage", "account"]) {
    it(`stops at ${outage}, and keeps no error on the unit`, async () => {
      using p = await lab(() => ({ failure: { reason: "turned away", outage } }), []);
      assertEquals([await p.pay("trim --yes"), p.calls], [4, 1]);
      p.said = "";
      await p.command("trim", "--list");
      assert(p.said.includes("untested") && !p.said.includes("turned away"), p.said);
    });
  }

  const limited = (retryAfterSeconds) => ({ failure: { reason: "429", outage: "usage limit", retryAfterSeconds } });

  it("waits out a per-minute limit, and makes the run again", async () => {
    using p = await lab((_, n) => n === 3 ? limited(1) : {});
    assertEquals([await p.pay("run --fail-on-unmeasured"), p.calls, rowsOf(p.box, HISTORY).length], [0, 7, 6]);
    assertMatch(p.said, /trying again in 1s/);
  });

  it("does not wait past ten minutes", async () => {
    using p = await lab(() => limited(601));
    assertEquals([await p.pay("run"), p.calls], [4, 1]);
  });

  it("refuses a second call while the first is measuring, and not afterwards", async () => {
    using p = await lab(async (_, n) => {
      if (n === 1) await assertRejects(() => p.pay("trim --yes"), Refusal, "would pay for the same runs");
    });
    assertEquals([await p.pay("run"), await p.pay("run"), p.calls], [0, 0, 12]);
  });

  it("lets another shard run beside it, and not the same one", async () => {
    using p = await lab(async (_, n) => {
      if (n > 1) return;
      await p.pay("run --shard 2/2");
      await assertRejects(() => p.pay("run --shard 1/2"), Refusal, "the same runs");
    }, ["alpha", "beta"]);
    assertEquals([await p.pay("run --shard 1/2"), p.calls], [0, 12]);
  });

  for (const [line, file] of [["trim --yes --apply", "CLAUDE.md"], ["run", HISTORY]]) {
    it(`${line} refuses a read-only ${file} for free`, async () => {
      using p = await lab();
      p.box.write({ [HISTORY]: "" });
      Deno.chmodSync(p.box.path(file), 0o444);
      await assertRejects(() => p.pay(line), Refusal, "read-only");
      assertEquals(p.calls, 0);
    });
  }

  for (const line of ["trim --budget 0", "trim --list"]) {
    it(`${line} rebuilds a damaged latest.json for free`, async () => {
      using p = await lab(undefined, []);
      await giveCases(rootAt(p.box.dir), survey(rootAt(p.box.dir), ["CLAUDE.md"]).units[0].unit, DRAFT);
      await p.pay("trim --yes --budget 7");
      const [calls, names] = [p.calls, Object.keys(JSON.parse(p.box.read(LATEST)))];
      p.box.write({ [LATEST]: '{"cut' });
      assertEquals([await p.pay(line), p.calls, Object.keys(JSON.parse(p.box.read(LATEST)))], [0, calls, names]);
    });
  }
});

describe("latest.json", () => {
  it("changes no answer by being gone or damaged", async () => {
    using p = await lab(({ stage }) => {
      const isInverted = stage?.files.some(({ text }) => text.includes("End every sentence"));
      return isInverted ? { answer: { text: "Hello!", toolCalls: [], created: new Map() } } : {};
    });
    await p.pay("trim --yes --budget 60");
    await p.pay("run --decide --ablate rule --case 0001 --batch 3 --margin 0.8 --threshold 0.5");
    const history = p.box.read(HISTORY);
    const say = async (...words) => {
      p.said = "";
      await p.command(...words, "--json");
      return JSON.parse(p.said.slice(p.said.indexOf("{"), p.said.lastIndexOf("\n}") + 2));
    };
    const answers = async () => {
      await p.command("viz", "--no-open", "--out", p.box.path("page.html"));
      return {
        viz: JSON.parse(/id="data">([^<]*)/.exec(p.box.read("page.html"))[1]).nodes,
        prune: await say("prune", "--model", MODEL, "--results"),
        report: await say("report"),
        audit: await say("audit", "--roots", p.box.dir),
        weekly: (await say("weekly", "--model", MODEL)).repos,
        trim: await say("trim", "--list"),
      };
    };
    const expected = await answers();
    assertEquals([expected.trim.units[0].state, expected.report.cases.verdicts], ["inert", { inert: 2 }]);
    assert(expected.prune.findings.some(({ rule, kind }) => rule === "R0001" && kind === "inert"));
    Deno.removeSync(p.box.path(LATEST));
    assertEquals(await answers(), expected);
    p.box.write({ [LATEST]: '{"cut' });
    assertEquals(await answers(), expected);
    assertEquals(p.box.read(HISTORY), history);
  });
});
