import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { giveCases, scriptedDraft } from "../../tools/testing/drafts.ts";
import { setEnv, shareHome } from "../../tools/testing/env.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { gitOutput } from "../base/git/run.ts";
import { openRoot } from "../base/store/root.ts";
import { targetFiles } from "../host/harness/harness.ts";
import { readLedger } from "../rules/ledger/ledger.ts";
import { removeRules } from "../rules/remove/removal.ts";
import { adaptivePlan } from "./adaptive_plan.ts";
import { DEFAULT_LIMITS } from "./plan.ts";
import { readTargets } from "./suite.ts";
import { sessionOf } from "./testdata/session.ts";
import { prepareTrial } from "./trial.ts";
import { Trimmer } from "./trim/trimmer.ts";

const CONDITIONS = { ablate: "rule", model: "m", judgeModel: "j", threshold: 1, isolated: true, sandboxNote: false };
const PNPM = "- This project uses pnpm as its package manager, on laptops and on the build servers alike.\n";
const FENCES = "- Show each code sample fenced, and use pnpm in it.\n";
const CALM = "- Prefer a quiet tone in replies.\n";
const EXCEPTION = "- This legacy repository is the exception: its package manager is npm.\n";
const YARN = "- Our repositories use yarn as their package manager.\n";
const PROMPTS = ["welcome a new subscriber", "congratulate Sam on the launch", "announce our summer sale"];

/** A unit's cases are about packages or about style. `knows(harness)` says whether the model gets packages right. */
function lab(files, knows = () => true) {
  const box = new Sandbox(files);
  const home = shareHome(box);
  gitOutput(box.dir, ["init", "-q"]);
  const root = openRoot(box.dir);
  const free = { costUsd: 0, modelUsage: {}, failure: null };
  const client = {
    run({ prompt, stage }) {
      const harness = stage.files.map(({ text }) => text).join("\n");
      const right = !harness.includes("farewell") && (prompt.includes("Topic B") || knows(harness));
      return Promise.resolve({ ...free, answer: { text: right ? "Hello" : "Bye", toolCalls: [], created: new Map() } });
    },
  };
  const { signal } = new AbortController();
  const options = { root, files: ["CLAUDE.md"], conditions: CONDITIONS, plan: adaptivePlan(DEFAULT_LIMITS) };
  return {
    box,
    root,
    /** One call of `trim`, on the units that hold `words`. */
    async trim({ words = "", apply = true, budget = 200 } = {}) {
      const open = (only) => Trimmer.open({ ...options, only, clientModel: null }, signal);
      const units = (await open([])).statuses().map(({ unit }) => unit);
      for (const { unit } of (await open([])).statuses().filter(({ state }) => state === "untested")) {
        if (!unit.text.includes(words)) continue;
        const prompts = PROMPTS.map((task) => `Topic ${unit.text.includes("package manager") ? "A" : "B"}: ${task}.`);
        await giveCases(
          root,
          unit,
          scriptedDraft({ prompts, require: "Hello", good: "Hello", bad: "Bye", inverted: "Say farewell." }),
        );
      }
      const trimmer = await open(units.filter(({ text }) => text.includes(words)).map(({ id }) => id));
      const session = sessionOf(trimmer.history, client, { jobs: 3, budget });
      await trimmer.work(session);
      const { removals, kept } = trimmer.review();
      const statuses = trimmer.statuses();
      if (apply) removeRules(root, removals);
      const [states, why] = [statuses.map(({ state }) => state), kept.map(({ why }) => why).join()];
      return { statuses, states, why, runs: session.finished, removed: removals.length };
    },
    [Symbol.dispose]() {
      home[Symbol.dispose]();
      box[Symbol.dispose]();
    },
  };
}

const toldOfPnpm = (harness) => harness.includes("pnpm");
const npmUnlessYarn = (harness) => harness.includes("exception") || !harness.includes("yarn");

describe("the company of a rule", () => {
  it("keeps an exception to a rule in another file, and claims only that it is read", async () => {
    using l = lab({ "CLAUDE.md": EXCEPTION, ".claude/rules/company.md": YARN }, npmUnlessYarn);
    const { states, removed, statuses } = await l.trim();
    assertEquals([states, removed], [["keep"], 0]);
    assertMatch(statuses[0].why, /reads it, not that it is true/);
  });

  it("lets no personal file cover for a team's rule", async () => {
    const like = "- I like pnpm.\n";
    using l = lab({
      "CLAUDE.md": `${PNPM}\n@~/mine.md\n@notes.md\n`,
      ".gitignore": "notes.md\n.claude/rules/mine.md\n",
      ...Object.fromEntries(["notes.md", ".claude/rules/mine.md", "CLAUDE.local.md"].map((name) => [name, like])),
    }, toldOfPnpm);
    using _home = setEnv({ HOME: l.box.home });
    l.box.write({ "~/mine.md": like });
    const { states, removed } = await l.trim({ words: "pnpm" });
    assertEquals([states[0], removed], ["keep", 0]);
  });

  it("shows runs from other company, and deletes nothing on them", async () => {
    using l = lab({ "CLAUDE.md": EXCEPTION }, npmUnlessYarn);
    assertEquals((await l.trim({ apply: false })).removed, 1);
    l.box.write({ ".claude/rules/company.md": YARN });
    const { states, removed, why } = await l.trim({ budget: 0 });
    assertEquals([states, removed], [["inert"], 0]);
    assertMatch(why, /beside other files/);
    assertEquals((await l.trim()).states, ["keep"]);
  });

  it("deletes nothing on runs from before another file was edited", async () => {
    using l = lab({ "CLAUDE.md": EXCEPTION, ".claude/rules/company.md": CALM }, npmUnlessYarn);
    assertEquals((await l.trim({ apply: false })).removed, 1);
    l.box.write({ ".claude/rules/company.md": YARN });
    assertEquals([(await l.trim({ budget: 0 })).removed, (await l.trim()).removed], [0, 0]);
  });

  for (
    const [target, names, expected] of [
      ["CLAUDE.local.md", ["AGENTS.md"], ["AGENTS.md"]],
      ["web/ui/CLAUDE.md", ["CLAUDE.md", "web/CLAUDE.md", "api/CLAUDE.md"], ["CLAUDE.md", "web/CLAUDE.md"]],
      [".claude/rules/a.md", ["CLAUDE.md", "AGENTS.md", "CLAUDE.local.md"], ["CLAUDE.md"]],
    ]
  ) {
    it(`is what a teammate loads, beside ${target}`, () => {
      using l = lab(Object.fromEntries([target, ...names].map((name) => [name, `In ${name}\n`])));
      const targets = readTargets(l.root, readLedger(l.root), [target]);
      const { stages } = prepareTrial(l.root, { name: "c", hash: "c" }, targets, { ...CONDITIONS, ablate: "file" });
      const seen = ({ arrivals }) => arrivals.map(({ source }) => source).sort();
      assertEquals([seen(stages.with), seen(stages.without)], [[target, ...expected].sort(), expected]);
    });
  }

  it("is among the targets when none is named", () => {
    using l = lab({ "CLAUDE.md": CALM, ".claude/rules/a.md": YARN });
    assertEquals(targetFiles(l.root.dir, undefined), ["CLAUDE.md", ".claude/rules/a.md"]);
  });
});

describe("an earlier deletion", () => {
  it("keeps the line that covered for it, and lets the others go", async () => {
    using l = lab({ "CLAUDE.md": PNPM + FENCES + CALM }, toldOfPnpm);
    assertEquals((await l.trim({ words: "package" })).removed, 1);
    const alone = await l.trim({ words: "fenced" });
    assertEquals([alone.states[0], alone.removed], ["inert", 0]);
    assertMatch(alone.why, /it covers for U\w+, deleted earlier/);
    await l.trim();
    assertEquals(l.box.read("CLAUDE.md"), FENCES);
    assertEquals((await l.trim()).runs, 0);
  });

  it("holds nothing up once its cases fail whatever is deleted", async () => {
    using l = lab({ "CLAUDE.md": PNPM + FENCES + CALM }, toldOfPnpm);
    await l.trim({ words: "package" });
    l.box.write({ "CLAUDE.md": CALM });
    assertEquals((await l.trim()).removed, 1);
  });
});

describe("a rule about tools", () => {
  it("is measured on a case of its own only when that allows the tools", async () => {
    using l = lab({ "CLAUDE.md": "- Do not edit generated files.\n" });
    const { states, statuses } = await l.trim({ budget: 0 });
    assertEquals(states, ["needs the repository"]);
    const withTools = (tools, budget) => {
      const folder = `evals/${statuses[0].unit.id}-mine`;
      l.box.write({
        [`${folder}/prompt.md`]: `---\nallowed_tools: [${tools}]\n---\nTopic B\n`,
        [`${folder}/graders/g.md`]: "---\ntype: regex\npattern: Hello\n---\n",
      });
      return l.trim({ apply: false, budget });
    };
    assertEquals((await withTools("Read", 0)).states, ["needs the repository"]);
    const { states: after, runs } = await withTools("Edit", 200);
    assertEquals(after, ["inert"]);
    assert(runs > 0);
  });
});
