import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { giveCases, scriptedDraft } from "../../../tools/testing/drafts.ts";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { openRoot } from "../../base/store/root.ts";
import { adaptivePlan } from "../adaptive_plan.ts";
import { DEFAULT_LIMITS } from "../plan.ts";
import { resultsOf, reviewRules } from "../prune/review.ts";
import { sessionOf } from "../testdata/session.ts";
import { survey } from "./survey.ts";
import { Trimmer } from "./trimmer.ts";

const CONDITIONS = { ablate: "rule", model: "m", judgeModel: "j", threshold: 1, isolated: true, sandboxNote: false };
const INVERTED = "Always end with an exclamation mark.";
const RULES = [
  "- Keep greetings plain, since anything louder reads as shouting to our customers.\n",
  "- Write calmly when a reader might be tired or rushed.\n",
  "- Prefer a quiet tone in replies.\n",
];

/** The prompts drafted for `RULES[n]` start with `Job n`. `answers(prompt, harness)` is the model; null is no answer. */
function lab(files, answers = () => "Hello.") {
  const box = new Sandbox(files);
  const home = shareHome(box);
  const root = openRoot(box.dir);
  const free = { costUsd: 0, modelUsage: {} };
  const client = {
    run({ prompt, stage }) {
      const harness = stage.files.map(({ text }) => text).join("\n");
      const text = harness.includes(INVERTED) ? "Hello!" : answers(prompt, harness);
      const failure = text === null ? { reason: "timed out" } : null;
      return Promise.resolve({ ...free, answer: { text: text ?? "", toolCalls: [], created: new Map() }, failure });
    },
  };
  const { signal } = new AbortController();
  const plan = adaptivePlan(DEFAULT_LIMITS);
  return {
    box,
    /** One call of `trim`. */
    async trim(budget = 200) {
      for (const { unit } of survey(root, Object.keys(files)).units.filter(({ needsDraft }) => needsDraft)) {
        const n = RULES.findIndex((rule) => unit.text.includes(rule.slice(2, 18)));
        const prompts = ["welcome a new subscriber", "congratulate Sam on the launch", "announce our summer sale"]
          .map((task) => `Job ${n}: ${task}.`);
        await giveCases(
          root,
          unit,
          scriptedDraft({ prompts, forbid: "!", good: "Hello.", bad: "Hello!", inverted: INVERTED }),
        );
      }
      const options = { root, files: Object.keys(files), only: [], conditions: CONDITIONS, clientModel: null, plan };
      const trimmer = await Trimmer.open(options, signal);
      const session = sessionOf(trimmer.history, client, { jobs: 3, budget });
      await trimmer.work(session);
      const { removals, kept } = trimmer.review();
      assert(session.finished <= budget);
      const states = trimmer.statuses().map(({ state }) => state);
      return { trimmer, states, runs: session.finished, removable: removals.length, kept: kept.map(({ why }) => why) };
    },
    [Symbol.dispose]() {
      home[Symbol.dispose]();
      box[Symbol.dispose]();
    },
  };
}

describe("Trimmer, on units that have cases of their own", () => {
  it("counts the judges of the cases as the user has edited them", async () => {
    using l = lab({ "CLAUDE.md": RULES[0] });
    assertEquals((await l.trim(0)).trimmer.judgesPerRun, 0);
    const folder = `evals/${[...Deno.readDirSync(l.box.path("evals"))].find(({ name }) => name[0] === "U").name}`;
    l.box.write({
      [`${folder}/graders/calm.md`]: "---\ntype: llm\ncriteria: It is calm.\n---\n",
      [`${folder}/graders/kind.md`]: "---\ntype: llm\ncriteria: It is kind.\n---\n",
    });
    assertEquals((await l.trim(0)).trimmer.judgesPerRun, 2);
  });

  it("gets on with a budget of one run", async () => {
    using l = lab({ "CLAUDE.md": RULES[0] });
    assertEquals([(await l.trim(1)).runs, (await l.trim(1)).runs], [1, 1]);
  });

  it("finishes on 12 runs a call, confirming a batch of two and then all three", async () => {
    using l = lab({ "CLAUDE.md": RULES.join("") });
    let [total, last] = [0, null];
    do total += (last = await l.trim(12)).runs; while (last.runs > 0);
    assertEquals([last.states, last.removable, total], [["inert", "inert", "inert"], 3, 3 * 21 + 6 + 9]);
  });

  it("gets past a costly unit whose runs give no answer", async () => {
    using l = lab({ "CLAUDE.md": RULES[0] + RULES[1] }, (prompt) => prompt.startsWith("Job 0") ? null : "Hello.");
    await l.trim(30);
    assertEquals((await l.trim(30)).states, ["undecided", "inert"]);
  });

  it("deletes no unit on cases drafted before it was edited", async () => {
    using l = lab({ "CLAUDE.md": RULES[0] });
    await l.trim();
    l.box.write({ "CLAUDE.md": RULES[0].replace("- ", "* ").replace(", since", ",\n  since") });
    assertEquals((await l.trim()).removable, 1, "a new bullet or wrapping is no edit");
    l.box.write({ "CLAUDE.md": RULES[0].replace(".\n", ". Sign as Jo.\n") });
    const edited = await l.trim();
    assertEquals(edited.removable, 0);
    assertMatch(edited.kept[0], /edited after its cases were drafted/);
    for (const { dir } of edited.trimmer.statuses()[0].cases) Deno.removeSync(dir, { recursive: true });
    assertEquals((await l.trim()).removable, 1);
  });

  it("keeps one of two units that cover for each other across an import", async () => {
    using l = lab(
      { "CLAUDE.md": `${RULES[0]}\n# More\n\n@more.md\n`, "more.md": RULES[1] },
      (prompt, harness) => prompt.startsWith("Job 1") || /greetings|calmly/.test(harness) ? "Hello." : "Hello!",
    );
    const { states, removable } = await l.trim();
    assertEquals([states, removable], [["inert", "inert"], 1]);
  });

  it("confirms the others when one case gives no answer on the file that would be left", async () => {
    using l = lab(
      { "CLAUDE.md": RULES.join("") },
      (prompt, harness) => prompt.startsWith("Job 0") && !/greetings|calmly/.test(harness) ? null : "Hello.",
    );
    assertEquals((await l.trim()).removable, 2);
    assertEquals((await l.trim()).runs, 0);
  });

  it("leaves prune no unit that its heading or lead-in makes a safety prohibition", async () => {
    const rule = "- Publish the calm greetings branch.\n";
    using l = lab({ "CLAUDE.md": RULES[0].replace("\n", " Publish them too.\n") + rule });
    const { trimmer } = await l.trim(30);
    const measured = l.box.read("CLAUDE.md");
    for (const above of ["# Never\n\n", "Things to avoid:\n\n"]) {
      l.box.write({ "CLAUDE.md": above + measured });
      trimmer.review();
      const { ledger, targets } = trimmer.survey;
      const results = resultsOf(trimmer.history, "m");
      assertMatch(reviewRules(ledger, targets, { results, spares: () => null }).kept[0].why, /safety prohibition/);
    }
  });
});
