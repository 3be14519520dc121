import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readOutcomes } from "./verdict.ts";

const WORDS = { "+": "followed", "-": "broken", ".": "no occasion" };
const read = (...tasks) =>
  readOutcomes(tasks.map((sides) => {
    const [before, now] = sides.split("|").map((side) => [...side].map((sign) => WORDS[sign]));
    return { before, now };
  }));

/** Follows every course of runs on one task. Gives the exact percent of each ending, and the mean of runs. */
function endings(rates) {
  const sums = { lost: 0, undecided: 0, runs: 0 };
  let open = new Map([["", { before: "", now: "", chance: 1 }]]);
  while (open.size > 0) {
    const after = new Map();
    for (const state of open.values()) {
      const { verdict, next } = read(`${state.before}|${state.now}`);
      if (verdict in sums) sums[verdict] += 100 * state.chance;
      if (!next) continue;
      sums.runs += state.chance;
      for (const [sign, chance] of [["+", rates[next.side]], ["-", 1 - rates[next.side]]]) {
        const more = { ...state, [next.side]: state[next.side] + sign, chance: state.chance * chance };
        // The order matters only beyond the runs that are paired.
        const pairs = Math.min(more.before.length, more.now.length);
        const key = [more.before, more.now].map((all) => [...all.slice(0, pairs)].sort() + all.slice(pairs)).join("|");
        if (chance > 0) after.set(key, { ...more, chance: more.chance + (after.get(key)?.chance ?? 0) });
      }
    }
    open = after;
  }
  return Object.values(sums).map((sum) => Number(sum.toFixed(1)));
}

describe("readOutcomes", () => {
  it("reads the counts", () => {
    for (
      const [tasks, verdict] of [
        [["|+++"], "intact"],
        [["|+-++++"], "intact"],
        [["+++|---"], "open"],
        [["++++|----"], "lost"],
        [["++|--", "+|.-", "+|-"], "lost"],
        [["----|----"], "no worse"],
        [["|..", "|.."], "no occasion"],
        [["+++++|", "|-----"], "open"],
        [["++++++++++|+-+-+-+-++"], "undecided"],
      ]
    ) assertEquals(read(...tasks).verdict, verdict, tasks.join());
  });

  it("errs as the reference says", () => {
    for (
      const [before, now, ...expected] of [
        [1, 1, 0, 0, 3],
        [.95, .95, 0, .5, 3.7],
        [.8, .8, .4, 10.4, 7.1],
        [.5, .5, 1.4, 18.8, 10.6],
        [1, 0, 100, 0, 8],
        [1, .1, 99.8, .1, 9.6],
        [.95, .4, 59.3, 29.1, 14.8],
        [1, .8, 1.9, 17.1, 8.2],
      ]
    ) assertEquals(endings({ before, now }), expected, `${before} to ${now}`);
  });
});
