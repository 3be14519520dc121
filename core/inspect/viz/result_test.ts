import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { rootAt } from "../../base/store/root.ts";
import { deciding, readEvidence, resultOf } from "./result.ts";

const arms = (ahead, behind) => ({ with: ahead, without: behind });
const line = (more = {}) => ({
  ts: "2026-03-01T12:00:00Z",
  case: "a",
  key: "k",
  keys: arms("w", "o"),
  passes: arms(3, 1),
  measured: arms(3, 3),
  attempted: arms(3, 3),
  ...more,
});

function read(lines, damage = []) {
  using box = new Sandbox({ "evals/results/history.jsonl": lines.map((one) => JSON.stringify(one)).join("\n") });
  return readEvidence(rootAt(box.dir), ({ line }) => damage.push(line)).ofCase("a");
}
const result = (lines) => resultOf([read(lines)]);
const decided = (passes, more) =>
  line({ plan: "adaptive", passes, measured: arms(15, 15), attempted: arms(15, 15), ...more });
const counts = (found) => [found.with, found.without].map(({ passes, measured }) => `${passes}/${measured}`).join(" ");

describe("a case's result", () => {
  const later = "2026-03-09T12:00:00Z";
  const table = {
    "adds rounds up": [[line(), line()], "6/6 2/6"],
    "counts a merged line once": [[line({ uid: "1" }), line({ uid: "1" })], "3/3 1/3"],
    "leaves out other roles": [[line(), line({ role: "control" }), line({ role: "confirmation" })], "3/3 1/3"],
    "restarts only the reworded arm": [[line({ ts: later, keys: arms("new", "o") }), line()], "3/3 2/6"],
    "adds 0.x lines by their key": [["old", "k", "k"].map((key) => line({ keys: undefined, key })), "6/6 2/6"],
  };
  for (const [name, [lines, expected]] of Object.entries(table)) {
    it(name, () => assertEquals(counts(result(lines)), expected));
  }

  it("has the interval of the posterior", () => {
    // Beta(7, 13) has its 2.5% and 97.5% points at 0.163 and 0.566.
    const found = result([line({ passes: arms(6, 18), measured: arms(18, 18), attempted: arms(18, 18) })]);
    assertEquals(found.with.interval.map((end) => Math.round(end * 100)), [16, 57]);
    assertEquals(found.without.interval[1], 1);
  });

  it("shows an unmeasured arm as a hole", () => {
    const { verdict, without, days } = result([line({ passes: arms(3, 0), measured: arms(3, 0), verdict: "keep" })]);
    assertEquals(without, { passes: 0, measured: 0, unmeasured: 3, rate: null, interval: null });
    assertEquals([verdict, days[0].without.rate], ["unmeasured", null]);
  });

  it("gives the mean of an early 0.x line no interval", () => {
    const found = result([{ ts: 1772366400, case: "a", with: 0.5, without: null }]);
    assertEquals([found.with.rate, found.with.interval, found.without.rate], [0.5, null, null]);
  });

  it("holds a verdict back for a case that cannot fail, until newer runs overtake that", () => {
    const counts = { passes: arms(0, 2), measured: arms(0, 2), attempted: arms(0, 2) };
    const lines = [
      decided(arms(15, 15), { control_keys: ["c"] }),
      line({ role: "control", keys: arms("x", "c"), ...counts }),
    ];
    const { verdict, caveats } = result(lines);
    assertEquals([verdict, caveats], ["undecided", [
      "a passes even with the rule inverted, so it proves nothing: edit it",
    ]]);
    assertEquals(result([...lines, decided(arms(15, 0))]).verdict, "keep");
  });

  it("names the lines that make no sense", () => {
    const damage = [];
    assertEquals(read([line({ ts: "soon" }), line({ passes: arms(4, 0) }), line(), null], damage).rounds.length, 1);
    assertEquals(damage, [1, 2, 4]);
  });

  it("makes a rule inert only when every case is", () => {
    const inert = result([decided(arms(15, 15))]);
    assertEquals(deciding([inert, inert]).verdict, "inert");
    assertEquals(deciding([inert, result([])]).verdict, "unmeasured");
    assertEquals(deciding([inert, result([decided(arms(15, 0))])]).verdict, "keep");
  });
});
