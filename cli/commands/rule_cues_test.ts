import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { draftReply, scriptedDraft } from "../../tools/testing/drafts.ts";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { addRule, MODEL, NEEDED } from "../../tools/testing/harness.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { seedPrivate } from "../../tools/testing/mined.ts";

const LEDGER = ".trimwrit/ledger.jsonl";
const SECRET = `ghp_${"a1B2".repeat(9)}`;
const SYMPTOM = "customers charged twice";
const NEAR = "charged yesterday";
const RULE = { id: "PAY", trigger: "When retrying a request.", statement: "Send an idempotency key." };
const json = async (box, ...args) => JSON.parse(await box.ok("rule", ...args, "--json"));
const found = async (box, query = SYMPTOM) => (await json(box, "search", query)).map(({ id }) => id);
const lacking = async (box) => (await json(box, "cues", "--dry-run")).left;
const exported = async (box) => (await box.ok("rule", "export")).trim().split("\n").map((line) => JSON.parse(line));
const answer = (rules) => ({ tool: "StructuredOutput", input: { rules } });
const many = (length) => Array.from({ length }, (_, at) => ({ ...RULE, id: `PAY-${at}` }));

function load(box, ...rules) {
  box.write({ "rules.jsonl": rules.map((rule) => JSON.stringify(rule)).join("\n") });
  return box.ok("rule", "import", "rules.jsonl");
}

async function fill(box, ...flags) {
  const { code, stdout } = await box.exec([...box.program, "rule", "cues", "--model", MODEL, "--json", ...flags]);
  return { code, ...JSON.parse(stdout) };
}

describe("cues in import and export", () => {
  it("are searched, hold no secret, and come back from an export", async () => {
    using box = new InProcess();
    await load(box, { ...RULE, cues: [SYMPTOM, ` ${SYMPTOM}`, "", `paid with ${SECRET}`] });
    assert(!box.read(LEDGER).includes(SECRET));
    const [line] = await exported(box);
    assertEquals([line.cues, line.trigger], [[SYMPTOM], RULE.trigger]);
    using other = new InProcess();
    await load(other, line);
    assertEquals([await found(other), await lacking(other)], [["PAY"], []]);
    await load(other, RULE);
    assertEquals([await found(other), await lacking(other)], [[], ["PAY"]]);
  });

  for (
    const cues of [
      `\r\n  - ${SYMPTOM}\r\n  - refund`,
      `[${SYMPTOM}, refund]`,
      `${SYMPTOM}, refund`,
      `|\r\n  ${SYMPTOM}\r\n  refund`,
    ]
  ) {
    it(`are read from front matter as ${JSON.stringify(cues)}`, async () => {
      using box = new InProcess({ "pay.md": `\ufeff---\r\ncues: ${cues}\r\n---\r\n${RULE.statement}\r\n` });
      await box.ok("rule", "import", "pay.md");
      assertEquals((await exported(box))[0].cues, [SYMPTOM, "refund"]);
    });
  }
});

describe("rule cues", () => {
  it("pays once for the missing ones, and again when the words change", async () => {
    using box = new InProcess();
    const others = [{ ...RULE, id: "FLOOR", mandatory: true }, { ...RULE, id: "OWN", cues: ["duplicate"] }];
    await load(box, RULE, ...others);
    const { requests } = useFakeClient(
      box,
      () => answer([null, { number: 9, cues: ["x"] }, { number: 1, cues: [SYMPTOM, 7] }]),
    );
    assertEquals([await lacking(box), await found(box), requests.length], [["PAY"], [], 0]);
    assertEquals([(await fill(box)).written, await found(box)], [["PAY"], ["PAY"]]);
    await load(box, { ...RULE, rationale: "Networks drop answers." });
    assertEquals([(await fill(box)).calls, requests.length], [0, 1]);
    for (const change of [{ statement: "Give up after a minute." }, { trigger: "When polling." }]) {
      await load(box, { ...RULE, ...change });
      assertStringIncludes(await box.ok("rule", "cues", "--dry-run"), "PAY  outdated");
      assertEquals([await found(box), (await exported(box))[0].cues], [[], []]);
    }
  });

  it("keeps what it paid for when the cap ends it, and goes on from there", async () => {
    using box = new InProcess();
    await load(box, ...many(25));
    useFakeClient(box, () => answer(many(20).map((_, at) => ({ number: at + 1, cues: [SYMPTOM] }))));
    const first = await fill(box, "--max-usd", "0.001");
    assertEquals([first.code, first.calls, first.written.length, first.left.length], [1, 1, 20, 5]);
    const second = await fill(box);
    assertEquals([second.code, second.written], [0, first.left]);
  });

  it("stops paying for answers of no use", async () => {
    using box = new InProcess();
    await load(box, ...many(70));
    useFakeClient(box, () => answer([{ number: 1, cues: {} }]));
    const { code, calls, written } = await fill(box);
    assertEquals([code, calls, written], [4, 2, []]);
  });

  it("is offered by rule defer, and notices an edit of the deferred file", async () => {
    using box = new InProcess();
    await addRule(box, "banana", NEEDED);
    const defer = async () =>
      (await box.exec([...box.program, "rule", "defer", "R0001", "--trigger", "naming fruit"])).stderr;
    assertStringIncludes(await defer(), "trimwrit rule cues");
    useFakeClient(box, () => answer([{ number: 1, cues: [SYMPTOM] }]));
    await fill(box);
    assertEquals([await found(box), (await exported(box))[0].cues], [["R0001"], [SYMPTOM]]);
    assert(!(await defer()).includes("rule cues"));
    const file = ".claude/on-demand/R0001.md";
    box.write({ [file]: box.read(file).replace(NEEDED, "Never say plum.") });
    assertEquals(await lacking(box), ["R0001"]);
  });
});

describe("cues from a draft", () => {
  const prompts = ["Name a yellow fruit.", "What do monkeys eat?", "Suggest a smoothie."];
  const draft = scriptedDraft({
    prompts,
    forbid: "banana",
    bad: "A banana.",
    good: "A mango.",
    inverted: "Say banana.",
  });
  for (const [cues, expected] of [[[SYMPTOM], ["R0001"]], [{ bad: 1 }, []], [undefined, []]]) {
    it(`outlast approval and deferral, and ${JSON.stringify(cues)} costs no case`, async () => {
      using box = new InProcess();
      await seedPrivate(box, [{ text: NEEDED, cases: [] }]);
      const { requests } = useFakeClient(box, () => draftReply({ ...draft, cues }));
      assertEquals((await json(box, "approve", "M0001", "--draft", "--model", MODEL)).cases.length, 3);
      assertStringIncludes(requests[0].text, '"cues"');
      await box.ok("rule", "defer", "R0001", "--trigger", "naming fruit");
      assertEquals(await found(box), expected);
    });
  }

  it("come with a distilled rule, which a bad list does not cost", async () => {
    using box = new InProcess();
    const words = "From now on always send an idempotency key, and keep tabs in the Makefile";
    const message = { role: "user", content: words };
    const record = {
      type: "user",
      uuid: "u",
      sessionId: "s",
      cwd: box.dir,
      timestamp: "2020-01-01T00:00:00Z",
      message,
    };
    box.write({ "~/.claude/projects/p/s.jsonl": `${JSON.stringify(record)}\n` });
    const quotes = [{ session: "s", quote: words }];
    const candidates = [{ rule: RULE.statement, cues: [SYMPTOM], quotes }, {
      rule: "Keep tabs in the Makefile.",
      cues: 3,
      quotes,
    }];
    box.write({ "candidates.json": JSON.stringify(candidates) });
    const { results } = JSON.parse(await box.ok("mine", "ingest", "candidates.json", "--json"));
    assertEquals(results.map(({ outcome }) => outcome), ["accepted", "accepted"]);
    assertStringIncludes(box.read("~/.trimwrit/mined/.trimwrit/ledger.jsonl"), SYMPTOM);
  });

  it("come with the agent's proposal", async () => {
    using box = new InProcess();
    await box.ok("rule", "propose", RULE.statement, "--when", "retrying", "--cue", SYMPTOM);
    assertEquals([await found(box), await lacking(box)], [["M0001"], []]);
  });
});

describe("cues in the context gate", () => {
  it("bring the rule and stay out of sight, and a near miss is only named", async () => {
    using box = new InProcess();
    await load(box, { ...RULE, cues: [SYMPTOM] }, { id: "TZ", statement: "Store timestamps in UTC." });
    const given = async (prompt, session_id) => {
      const stdin = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt, session_id, cwd: box.dir });
      return (await box.exec([...box.program, "gate", "context"], { stdin, env: { CLAUDE_PROJECT_DIR: box.dir } }))
        .stdout;
    };
    const whole = await given(SYMPTOM, "first");
    assert(whole.includes(RULE.statement) && !whole.includes("charged"), whole);
    const named = await given(NEAR, "second");
    assert(named.includes(`[PAY] ${RULE.trigger}`) && !named.includes(RULE.statement), named);
    assertEquals([await given(NEAR, "second"), await given(NEAR, "first")], ["", ""]);
    assertStringIncludes(await given(SYMPTOM, "second"), RULE.statement);
    assertEquals(await box.ok("rule", "constraints", "PAY"), `## Constraints\n\n- ${RULE.statement}\n`);
  });
});
