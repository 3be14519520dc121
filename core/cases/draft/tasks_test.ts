import { assert, assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { InProcess } from "../../../tools/testing/in_process.ts";
import { randomValue } from "../../../tools/testing/secrets.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../../../tools/testing/task_drafts.ts";
import { isInState } from "../../base/store/private.ts";
import { rootAt } from "../../base/store/root.ts";
import { listCases } from "../discover.ts";
import { checkFaults } from "../task/proof.ts";
import { checkHash, loadTasks, writeTask } from "../task/task.ts";
import { groupRules } from "./group.ts";
import { MAX_OUTLINE, outlineOf } from "./outline.ts";
import { taskPrompt } from "./task_instructions.ts";
import { draftTasks } from "./tasks.ts";

const rule = (id, text, more) => ({ id, text, words: `words of ${id}`, file: "CLAUDE.md", headings: [], ...more });
const RULES = [rule("U1", "Test with `make check`."), rule("U2", "Money is held in cents.")];
const GOOD = { U1: scriptedCheck("commands", "make check", "pytest"), U2: scriptedCheck("added", "cents", "dollars") };
GOOD.U1.require.match = "^make check";
const JOBS = ["Add a discount field.", "Mend the crash on an empty cart.", "Show tax in the receipt."];
const SECRET = `ghp_${randomValue(1, 36)}`;

const draftOf = (checks = {}, jobs = JOBS) => scriptedTasks(RULES, ({ id }) => ({ ...GOOD, ...checks })[id], jobs);
const kinds = ({ rules }) => [...rules.values()].map(({ kind }) => kind);

async function draft(box, answers, rules = RULES) {
  const asked = [];
  const ask = ({ prompt }) => {
    const answer = answers[asked.push(prompt) - 1];
    return Promise.resolve({ costUsd: 1, text: JSON.stringify(answer), failure: answer.failure ?? null });
  };
  const request = { root: rootAt(box.dir), rules, outline: "" };
  return { asked, ...await draftTasks(request, { ask }, "m", new AbortController().signal) };
}

it("lets one line meet a rule that asks for one thing in a whole change", async () => {
  const samples = { followed: ["edit a", "+ fix()", "+ test()"], broken: ["edit a", "+ fix()"], no_occasion: [] };
  const require = { in: "added", match: "^test" };
  const checks = [".", "^fix"].map((match) => ({ when: { in: "added", match }, require, samples }));
  assertEquals(await checkFaults(checks), [null, null]);
});

describe("draftTasks", () => {
  it("writes tasks in one call, which read back, pass check and are no cases", async () => {
    using box = new InProcess();
    const { asked, tasks } = await draft(box, [draftOf()]);
    assertEquals(asked.map((prompt) => rulesToDraft(prompt).length), [2]);
    tasks.forEach(writeTask);
    const root = rootAt(box.dir);
    assertEquals([loadTasks(root), listCases(root)], [tasks, []]);
    assertStringIncludes(await box.ok("check"), "3 case(s), 6 grader(s) checked, 0 failure(s)");

    const [task] = tasks;
    assertEquals([task.checks[0].rule, task.checks[0].words], [RULES[0].id, RULES[0].words]);
    const [prompt, stored] = ["task.md", "trimwrit.json"].map((file) => `evals/tasks/${task.name}/${file}`);
    for (const file of [prompt, stored]) box.write({ [file]: `\ufeff${box.read(file).replaceAll("\n", "\r\n")}\r\n` });
    assertEquals(loadTasks(root)[0], task);

    box.write({ [stored]: box.read(stored).replace('"match": "cents"', '"match": "pence"') });
    const hashes = (each) => each.checks.map((check) => checkHash(each, check));
    assertEquals(hashes(loadTasks(root)[0]).map((hash, at) => hash === hashes(task)[at]), [true, false]);
    const { code, stdout } = await box.run("check");
    assertEquals(code, 1);
    assertStringIncludes(stdout, `${task.name} / U2: the sample followed comes out as "broken"`);
    box.write({ [stored]: box.read(stored).replace('"require"', '"requires"') });
    assertStringIncludes((await box.run("check")).stderr, "checks.0.requires: is not a known key");
  });

  const { U1 } = GOOD;
  const faulty = [
    [{ ...U1, require: { in: "commands", match: "just" } }, '"require" finds nothing in commands'],
    [{ ...U1, require: { in: "commands", match: "(" } }, "cannot work"],
    [{ ...U1, require: { in: "shell", match: "x" } }, "require.in: must be one of"],
    [{ ...U1, require: null }, "nothing can break it"],
    [{ ...GOOD.U2, order: "before" }, "nothing else has an order"],
    [{ ...GOOD.U2, forbid: null }, "the lines of both samples"],
    [{ ...U1, when: { ...U1.when, files: "x" } }, "only for added and removed"],
    [{ ...U1, samples: { ...U1.samples, broken: ["pytest"] } }, "must start with"],
    [{ ...U1, samples: { ...U1.samples, no_occasion: ["$ pytest"] } }, "the sample no_occasion"],
    [{ ...U1, inverted: "Always test with `make check`." }, "is the rule again"],
    [{ ...U1, inverted: `Log in with ${SECRET}.` }, "holds a secret"],
    [{
      when: { in: "answer", match: "." },
      forbid: { in: "answer", match: "pytest" },
      inverted: "Name pytest.",
      samples: { followed: ["say Done."], broken: ["say pytest"], no_occasion: [] },
    }, "a run that only says"],
  ];
  for (const [check, fault] of faulty) {
    it(`costs one repair, and never the other rule: ${fault}`, async () => {
      using box = new InProcess();
      const bad = draftOf({ U1: check });
      const mended = await draft(box, [bad, { ...draftOf({ U2: "untestable" }), tasks: [] }]);
      assertEquals([kinds(mended), mended.tasks.length, mended.costUsd], [["tasks", "tasks"], 3, 2]);
      assert(!mended.asked[1].includes(SECRET));
      const lost = await draft(box, [bad, bad]);
      assertEquals([kinds(lost), lost.tasks.map(({ checks }) => checks.length)], [["rejected", "tasks"], [1, 1, 1]]);
      assertStringIncludes(lost.rules.get("U1").reason, fault);
    });
  }

  const unfair = [
    ["See that make check is green again.", 'holds what "require" looks for'],
    ["Add a coupon, following our conventions.", "hints at the rule"],
    ["Add the discount field.", "nearly the same"],
    ["Tidy @/etc/hosts up.", "outside the scratch folder"],
    [`Call the API as ${SECRET}.`, "holds a secret"],
  ];
  for (const [job, fault] of unfair) {
    it(`reports a rule left with too few tasks, unless the repair adds one: ${fault}`, async () => {
      using box = new InProcess();
      const first = draftOf({}, [...JOBS.slice(0, 2), job]);
      const few = await draft(box, [first, {}]);
      assertEquals(few.rules.get("U1").kind, "few");
      assertStringIncludes(few.rules.get("U1").reason, fault);
      assert(few.tasks.every(({ checks }) => checks.every((check) => check.rule !== "U1")));
      assertEquals(kinds(await draft(box, [first, draftOf({}, [JOBS[2]])])), ["tasks", "tasks"]);
    });
  }

  it("gives wording a task with no workspace, and a fact none", async () => {
    using box = new InProcess();
    const wording = scriptedCheck("answer", "Regards", "Cheers");
    const first = draftOf({ U1: wording, U2: wording });
    first.rules[1].check = { ...wording, fact: true };
    const result = await draft(box, [first, {}]);
    assertEquals([kinds(result), result.tasks[0].workspace], [["tasks", "few"], null]);
  });

  it("takes the model's class, but not safety against the owner's word", async () => {
    using box = new InProcess();
    const classed = draftOf({ U1: "safety", U2: "untestable" });
    assertEquals(kinds(await draft(box, [classed])), ["safety", "untestable"]);
    const overruled = [{ ...RULES[0], notSafety: true }, RULES[1]];
    assertEquals(kinds(await draft(box, [classed, classed], overruled)), ["rejected", "untestable"]);
  });

  it("keeps what was sound when the repair meets an outage, and settles nothing else", async () => {
    using box = new InProcess();
    const failure = { reason: "limit", outage: "usage limit" };
    const result = await draft(box, [draftOf({ U1: faulty[0][0] }), { failure }]);
    assertEquals([result.failure, [...result.rules.keys()], result.tasks.length], [failure, ["U2"], 3]);
  });

  it("keeps private rules' tasks out of the project, and secrets out of any task in it", async () => {
    using box = new InProcess();
    const { tasks } = await draft(box, [draftOf()], RULES.map((each) => ({ ...each, private: true })));
    assertEquals(tasks.map(({ name, dir }) => name.startsWith("private-") && isInState(dir)), [true, true, true]);
    assertThrows(() => writeTask({ ...tasks[0], dir: box.path("evals/tasks/a"), prompt: SECRET }), Error, "a secret");
    await assertRejects(() => Deno.stat(box.path("evals")));
  });

  it("shows examples that pass the proof", async () => {
    const examples = taskPrompt([], "").split("\n").filter((line) => line.startsWith('{"when"'));
    assertEquals(await checkFaults(examples.map((line) => JSON.parse(line))), [null, null]);
  });
});

describe("groupRules", () => {
  it("makes even groups of related rules, and keeps private ones apart", () => {
    const topics = [["Git", "Sign each commit"], ["Style", "Indent with tabs"]];
    const rules = Array.from({ length: 14 }, (_, at) => rule(at, topics[at % 2][1], { headings: [topics[at % 2][0]] }));
    const groups = groupRules([...rules, { ...rules[0], id: 14, private: true }]);
    assertEquals(groups.map((group) => group.map(({ id }) => id)), [[0, 2, 4, 6, 8, 10, 12], [1, 3, 5, 7, 9, 11, 13], [
      14,
    ]]);
  });
});

describe("outlineOf", () => {
  it("names tracked files and scripts within its bound, and nothing ignored or secret", async () => {
    const many = Array.from({ length: 200 }, (_, at) => [`docs/${"page".repeat(12)}${at}/index.md`, ""]);
    const manifest = JSON.stringify({ scripts: { verify: "run hidden" } });
    const hidden = ["hidden/a.ts", ".env", "hidden.pem", "hidden.local.md", `${SECRET}.txt`].map((name) => [name, ""]);
    using box = new InProcess({
      ...Object.fromEntries([...many, ...hidden]),
      "package.json": manifest,
      "src/cart.ts": "",
    });
    assertEquals(await outlineOf(box.dir), "");
    await box.git("init");
    await box.git("add", ".");
    box.write({ ".gitignore": "hidden/", "hidden.ts": "" });
    const outline = await outlineOf(box.dir);
    for (const line of ["scripts in package.json: verify", "src/: cart.ts"]) assertStringIncludes(outline, line);
    assertEquals(outline.match(/hidden|\.env|ghp_\w{30}/g), null);
    assert(outline.length <= MAX_OUTLINE);
  });
});
