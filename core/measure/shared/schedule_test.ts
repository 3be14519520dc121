import { assert, assertAlmostEquals, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Dice } from "../../../tools/bench/transcripts/dice.ts";
import { PASSES_NEEDED, PASSES_NEEDED_AGAIN } from "./bar.ts";
import { findNeeded } from "./confirmation.ts";
import { estimate, runsFor } from "./estimate.ts";
import { nextRun, schedule } from "./schedule.ts";

/** Rules are letters, and a task is a word of them. An earlier letter has more tokens. */
function fileOf(words, extra = {}) {
  const ids = [...new Set(words.join(""))].filter((id) => !extra.earlier?.includes(id)).sort();
  return {
    rules: ids.map((id) => ({ id, tokens: 10 * (123 - id.charCodeAt(0)) })),
    tasks: words.map((word, place) => ({ id: `t${place}`, rules: [...word] })),
    runs: [],
    ...extra,
  };
}

/** `model[id](has, order)` says whether the rule is followed, or null for no occasion. By default it always is. */
function answer(state, order, model) {
  const has = (id) => !order.removed.includes(id) && !state.earlier?.includes(id);
  const seen = state.tasks.find(({ id }) => id === order.task).rules.map((id) => {
    const own = model[id] ? model[id](has, order) : true;
    const isOpposed = order.purpose === "control" && order.removed.includes(id) && !model.toothless?.includes(id);
    return [id, own === null ? "no occasion" : own && !isOpposed ? "followed" : "broken"];
  });
  return { ...order, seen: model.silent?.(order) ? {} : Object.fromEntries(seen) };
}

function drive(start, model = {}, { jobs = 1, budget = Infinity } = {}) {
  const runs = [...start.runs];
  const underWay = [];
  const state = () => ({ ...start, runs, underWay, runsLeft: budget - runs.length - underWay.length });
  let most = 0;
  do {
    if (underWay.length > 0) runs.push(answer(start, underWay.shift(), model));
    for (let order; underWay.length < jobs && (order = nextRun(state()));) underWay.push(order);
    most = Math.max(most, underWay.length);
    assert(runs.length < 1500, "it does not end");
  } while (underWay.length > 0);
  const { verdicts, confirmed } = schedule(state());
  const of = Object.fromEntries(verdicts.map((found) => [found.id, found]));
  return { runs, most, of, gone: [...confirmed].sort().join("") };
}

const needs = (...ids) => (has) => ids.some(has);
const THRICE = ["abcd", "abcd", "abcd"];

describe("shared runs", () => {
  it("delete what is followed anyway, and stop paying for what is not", () => {
    const { gone, of, runs } = drive(fileOf(THRICE), { b: needs("b") });
    assertEquals([gone, of.a.status, of.b.verdict], ["acd", "confirmed", "keep"]);
    assertEquals([of.a.without, of.b.without], [{ passes: 15, measured: 15 }, { passes: 0, measured: 2 }]);
    assertEquals(runs[0].removed, [..."abcd"]);
    const count = (kind) => runs.filter(({ purpose }) => purpose === kind).length;
    assertEquals(["without", "control", "with", "confirm"].map(count), [15, 3, 1, 3]);
  });

  for (
    const [name, words, model, gone, extra] of [
      ["twins in the same tasks", THRICE, { a: needs("a", "b"), b: needs("a", "b") }, "acd"],
      ["twins in different tasks", ["ac", "ac", "bd", "bd"], { a: needs("a", "b"), b: needs("a", "b") }, "acd"],
      ["a rule and its exception", THRICE, { a: needs("a"), b: (has) => has("b") || !has("a") }, "cd"],
      ["a rule needed in one task", THRICE, { a: (has, { task }) => has("a") || task !== "t2" }, "bcd"],
      [
        "one that covers for two",
        ["a", "b", "c"],
        { b: needs("a", "b"), c: needs("a", "c"), a: needs(..."abc") },
        "bc",
      ],
      ["a cover for an earlier deletion", [...THRICE, "z"], { z: needs("c") }, "abd", { earlier: ["z"] }],
      ["an earlier deletion that fails today too", [...THRICE, "z"], { z: () => false }, "abcd", { earlier: ["z"] }],
      ["a rule that a kept one relies on", ["ab", "ab", "c"], { a: (has) => has("a") && has("c") }, "b"],
      ["a task that never answers", [...THRICE, "a"], { silent: ({ task }) => task === "t3" }, "abcd"],
      ["final files that get no answer", ["a"], { silent: ({ purpose }) => purpose === "confirm" }, ""],
    ]
  ) {
    it(`handle ${name}`, () => {
      for (const jobs of [1, 4]) assertEquals(drive(fileOf(words, extra), model, { jobs }).gone, gone);
    });
  }

  it("leave undecided what had no occasion, cannot fail, or is never followed when present", () => {
    const model = { a: () => null, toothless: "b", c: (has) => !has("c") };
    const { of, gone } = drive(fileOf(THRICE), model);
    assertEquals([of.a.status, of.b.status, of.c.status, gone], ["no-occasion", "cannot-fail", "broken-with", "d"]);
    assertEquals([of.a.verdict, of.b.verdict, of.c.verdict], ["undecided", "undecided", "harmful"]);
  });

  it("keep a rule that gets no occasion on the final files", () => {
    const { of, gone } = drive(fileOf(THRICE), { a: (_, { purpose }) => purpose === "confirm" ? null : true });
    assertEquals([of.a.verdict, gone], ["undecided", "bcd"]);
  });

  it("are not undone by one noisy confirming run", () => {
    let confirming = 0;
    assertEquals(
      drive(fileOf(THRICE), { a: (_, { purpose }) => purpose !== "confirm" || confirming++ > 0 }).gone,
      "abcd",
    );
  });

  it("go on from any stop with the same runs, and confirm nothing early", () => {
    const model = { a: needs("a", "b"), b: needs("a", "b") };
    const whole = drive(fileOf(["ac", "bd", "cd"]), model).runs;
    for (let made = 0; made < whole.length; made++) {
      const state = JSON.parse(JSON.stringify(fileOf(["ac", "bd", "cd"], { runs: whole.slice(0, made) })));
      const { seen: _, ...order } = whole[made];
      assertEquals([nextRun(state), schedule(state).confirmed], [order, []]);
    }
  });

  it("run side by side, or in shards, for few more runs", () => {
    const [file, model] = [fileOf(THRICE), { b: needs("b") }];
    const alone = drive(file, model).runs.length;
    const together = drive(file, model, { jobs: 4 });
    assertEquals([together.most, together.gone], [4, "acd"]);
    const shards = [0, 1, 2].map((index) => drive({ ...file, shard: [index + 1, 3] }, model));
    shards.forEach(({ runs, gone }, index) => assert(gone === "" && runs.every(({ task }) => task === `t${index}`)));
    const merged = drive({ ...file, runs: shards.flatMap(({ runs }) => runs) }, model);
    assertEquals(merged.gone, "acd");
    for (const { runs } of [together, merged]) assert(runs.length <= alone + 3, `${runs.length} against ${alone}`);
  });

  it("spend a short budget on the most tokens, and confirm within it", () => {
    const { gone, runs } = drive(fileOf(["z", "a", "m"]), {}, { budget: 30 });
    assertEquals(gone, "a");
    assert(runs.length <= 30);
  });

  it("end on any answers, and delete only what was confirmed by every task", () => {
    for (let seed = 1; seed <= 40; seed++) {
      const dice = new Dice(seed, 0);
      const words = Array.from({ length: 4 }, () => [..."abcdez"].filter(() => dice.chance(0.6)).join(""));
      const model = { silent: () => dice.chance(0.1) };
      for (const id of "abcdez") {
        const [occasion, rate, other] = [dice.pick([0.1, 0.9, 1]), dice.pick([0, 0.9, 1, 1]), dice.pick([..."abcde"])];
        model[id] = (has) => dice.chance(occasion) ? has(id) || has(other) || dice.chance(rate) : null;
      }
      const { gone, runs, of } = drive(fileOf(words, { earlier: ["z"] }), model, { jobs: dice.int(1, 4) });
      assert(Object.values(of).every(({ status }) => status !== "open" && status !== "inert"), `seed ${seed}`);
      const final = runs.filter(({ purpose, removed }) => purpose === "confirm" && removed.join("") === gone);
      if (gone) assertEquals(new Set(final.map(({ task }) => task)).size, 4);
      for (const id of gone) assert(final.some(({ seen }) => seen[id] === "followed"), `seed ${seed}`);
    }
  });
});

describe("the bar", () => {
  it("is the lowest that a rule which gains the margin reaches seldom enough, summed over every path", () => {
    const [first, second] = PASSES_NEEDED;
    const [clean, afterFailure] = [0.8 ** first, first * 0.2 * 0.8 ** second];
    assertEquals(first, 15);
    assert(clean <= 0.036 && clean / 0.8 > 0.036);
    assert(afterFailure <= 0.012 && afterFailure / 0.8 > 0.012);
    // Failures may come before the first pass of a second try, so that pass is not counted on.
    assert(clean + afterFailure + 0.8 ** (PASSES_NEEDED_AGAIN - 1) < 0.054);
  });
});

describe("the estimate", () => {
  it("holds the runs that a file takes", () => {
    const file = fileOf(THRICE);
    const runs = runsFor(file.rules.length, 3);
    const made = drive(file).runs.length;
    assert(runs.low <= made && made <= runs.high, `${made} is outside ${JSON.stringify(runs)}`);
  });

  it("takes its price from stored runs, and says when the saving is too small", () => {
    const stored = Array(10).fill({ cost_usd: 0.1, task: { seconds: 30 } });
    const large = estimate(runsFor(8), stored, 8000, 2);
    assertEquals([large.prices, large.tokens, large.worth_it], ["stored runs", 8000, true]);
    assertAlmostEquals(large.usd.low, large.runs.low * 0.09);
    assertEquals(large.seconds.high, Math.ceil(large.runs.high * 33 / 2));
    assertEquals(large.requests.low, Math.ceil(large.usd.low / (8000 * 0.44e-6)));
    const small = estimate(runsFor(1), [], 25);
    assertEquals([small.prices, small.worth_it], ["defaults", false]);
    const none = estimate(runsFor(0, 5), []);
    assertEquals([none.usd, none.requests], [{ low: 0, high: 0 }, null]);
  });
});

it("halving finds the needed rule wherever it is, or says which runs it lacks", () => {
  const rules = [..."abcdefg"];
  assertEquals(rules.map((rule) => rules[findNeeded(rules, (gone) => !gone.includes(rule))]), rules);
  assertEquals(findNeeded(rules, (gone) => gone.length === 3 || { gone }), { gone: [..."abcde"] });
});
