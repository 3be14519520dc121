import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../testing/sandbox.ts";

const LEDGER = ".trimwrit/ledger.jsonl";
const HISTORY = "evals/results/history.jsonl";
const jsonl = (...rows) => rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");
const json = async (box, ...args) => JSON.parse(await box.ok(...args, "--json"));
const arms = ([first, second]) => ({ with: first, without: second });
const correction = (id, at, more = {}) => ({ kind: "correction", id, at, text: "secret words", ...more });

function round(name, day, passes, measured, more) {
  const [first, second] = passes.map((amount, arm) => measured[arm] ? amount / measured[arm] : null);
  const means = { with: first, without: second, delta: first === null || second === null ? null : first - second };
  const counts = { passes: arms(passes), measured: arms(measured), attempted: arms(measured) };
  return { ts: `2026-03-0${day}T00:00:00Z`, case: name, ...means, runs: 3, ...counts, ...more };
}

describe("trimwrit report", () => {
  it("folds the ledger, sorts mixed offsets as times, and survives damaged lines", async () => {
    const amend = { kind: "amend", uid: "c", id: "0001", ref: "a", field: "tag", value: "secret" };
    const first = correction("0001", "2026-03-01T23:00:00-0500", { uid: "a" });
    using box = new Sandbox({
      [LEDGER]: "\uFEFF" + jsonl(
        ...[first, correction("0001", "2026-03-02T01:00:00+02:00", { uid: "b", case: "0001" }), amend, first],
        ...[correction("0002", "01/02/2026"), '{"kind": "correction", "text": "secret', { kind: "rule" }],
        { kind: "secret" },
      ).replaceAll("\n", "\r\n"),
    });
    const { stdout, stderr } = await box.run("report", "--json");
    const dates = { first_at: "2026-03-01T23:00:00Z", last_at: "2026-03-02T04:00:00Z" };
    assertEquals(JSON.parse(stdout), {
      corrections: { count: 3, ...dates, tagged: 1, distinct_tags: 1, cased: 1, promoted: 0, malformed: 2 },
      refusals: null,
      cases: null,
    });
    assertMatch(stderr, /skipped 2 lines, first line 6[^]*first line 5, is ambiguous/);
    assert(!stderr.includes("secret"));
  });

  it("finds the gates' log, and takes a sequel for an outcome and not a refusal", async () => {
    const stop = { at: "2026-03-01T00:00:00Z", door: "b", uid: "u", reason: "secret" };
    const sequel = { kind: "sequel", at: "2026-04-01T00:00:00Z", ref: "u", took_effect: true };
    const others = [{ door: "z", took_effect: true }, { door: "z", took_effect: "yes" }, {}, []];
    using box = new Sandbox({ "~/.trimwrit/door-refusals.jsonl": jsonl(stop, sequel, stop, sequel, ...others) });
    assertEquals((await json(box, "report")).refusals, {
      ...{ count: 4, first_at: stop.at, last_at: stop.at, took_effect: 2 },
      ...{ by_door: [["z", 2], ["(unknown)", 1], ["b", 1]], malformed: 1 },
    });
  });

  it("sums a 0.x case under its newest key, keeps a null arm, and shows no word of a name", async () => {
    using box = new Sandbox({
      [HISTORY]: jsonl(
        ...[2, 3].map((day) => round("0007-secret", day, [3, 0], [3, 3], { key: "new" })),
        round("0007-secret", 1, [0, 3], [3, 3], { key: "old" }),
        round("secret", 1, [3, 0], [3, 0], { key: "k" }),
        { ts: "2026-03-01 00:00:00", case: "M0001-secret", with: 1, without: 0.5, delta: 0.5, runs: 2 },
        { ts: "secret", case: "M0001-secret", with: null, without: 0, delta: null, runs: 2 },
      ),
      "evals/results/latest.json": '{"0007-secret": 1}',
    });
    const { cases } = await json(box, "report");
    assertEquals(
      cases.latest.map((one) => [one.case, one.delta, one.runs, one.passes, one.verdict]),
      [["0007", 1, 6, arms([6, 0]), "keep"], ["M0001", 0.5, 2, null, null], [
        ...["(unnamed)", null, 3, arms([3, 0]), "undecided"],
      ]],
    );
    assertEquals([cases.measured, cases.unmeasured, cases.verdicts], [4, 2, { keep: 1, undecided: 1 }]);
    const { stdout, stderr } = await box.run("report");
    assertMatch(stdout, /^0007 +1\.00 \(6\/6\) +0\.00 \(0\/6\) +\+1\.00 +6 +2026-03-03 +keep$/m);
    assert(!`${stdout}${stderr}${JSON.stringify(cases)}`.includes("secret"));
  });

  it("adds our lines up by arm key, once each, without controls, and under their plan", async () => {
    const keys = arms(["reworded", "base"]);
    const last = round("0001-a", 2, [15, 0], [15, 0], { uid: "b", keys });
    using box = new Sandbox({
      [HISTORY]: jsonl(
        round("0001-a", 1, [0, 15], [3, 15], { uid: "a", keys: arms(["first", "base"]) }),
        ...[last, last, round("0001-a", 3, [0, 0], [0, 2], { uid: "c", role: "control", keys: arms(["x", "y"]) })],
      ),
    });
    const verdictWith = async (summary) => {
      box.write({ "evals/results/latest.json": JSON.stringify({ "0001-a": { keys, ...summary } }) });
      const { measured, unmeasured, latest: [one] } = (await json(box, "report")).cases;
      assertEquals([measured, unmeasured, one.measured], [2, 0, arms([15, 15])]);
      return one.verdict;
    };
    assertEquals(await verdictWith({ verdict: "undecided", plan: "fixed" }), "undecided");
    assertEquals(await verdictWith({ verdict: "undecided", plan: "adaptive" }), "inert");
    const control = round("0001-a", 3, [0, 2], [0, 2], { uid: "d", role: "control", keys: arms(["x", "z"]) });
    box.write({ [HISTORY]: box.read(HISTORY) + jsonl(control) });
    assertEquals(await verdictWith({ verdict: "undecided", plan: "adaptive" }), "undecided", "its case cannot fail");
  });

  it("takes the plan from the history when there is no latest.json, also after a plain run", async () => {
    const keys = arms(["rule", "base"]);
    for (const [plan, verdict] of [["fixed", "undecided"], ["adaptive", "inert"]]) {
      using box = new Sandbox({
        [HISTORY]: jsonl(
          round("0001-a", 1, [12, 12], [12, 12], { uid: "a", keys, plan }),
          round("0001-a", 2, [3, 3], [3, 3], { uid: "b", keys }),
        ),
      });
      assertEquals((await json(box, "report")).cases.verdicts, { [verdict]: 1 });
    }
  });

  it("refuses a named file that is not there, and a root with nothing", async () => {
    using box = new Sandbox({ [`sub/${LEDGER}`]: "" });
    for (const args of [[], ["--root", "sub", "--refusals", "none"], ["--ledger", "sub"]]) {
      assertEquals((await box.run("report", ...args)).code, 2);
    }
    assertEquals((await json(box, "report", "--root", "sub")).corrections.count, 0);
  });
});

describe("trimwrit stats", () => {
  const times = (amount, row) => Array(amount).fill(row);
  const gates = (status) => ({
    surface: "mail",
    gates: [{ gate: "calm", status, margin: status === "FAIL" ? "-1" : 2 }],
  });
  const log = jsonl(
    ...times(15, { rule: "calm", status: "PASS", margin: 10 }),
    ...[...times(5, gates("FAIL")), ...times(11, gates("PASS")), gates("SKIP")],
    ...["", "{", { other: 1 }, { rule: "__proto__", surface: "__proto__", status: "fail", margin: true }],
  );

  it("reads both shapes, and flags dead weight and friction", async () => {
    using box = new Sandbox({ log });
    const stats = await json(box, "stats", "log");
    assertEquals([stats.total_rows, stats.malformed], [33, 3]);
    assertEquals(Object.entries(stats.surfaces), [["", 15], ["__proto__", 1], ["mail", 17]]);
    assertEquals(stats.dead_weight.map(({ surface, rule }) => [surface, rule]), [["", "calm"]]);
    assertEquals(stats.friction, [{
      ...{ surface: "mail", rule: "calm", fires: 17, fail: 5, skip: 1, decided: 16, fail_rate: 0.313, margins: 17 },
      ...{ median_margin: 2, min_margin: -1, close_calls: 17, dead_weight: false, friction: true },
    }]);
  });

  it("warns of an item of gates that is no evaluation, and counts the rest of its line", async () => {
    using box = new Sandbox({ log: '{"gates": [{"gate": "a", "status": "PASS"}, {"name": "a", "status": "FAIL"}]}\n' });
    const { stdout, stderr } = await box.run("stats", "log", "--json");
    assertEquals(JSON.parse(stdout).rules.map(({ fires }) => fires), [1]);
    assertStringIncludes(stderr, 'skipped 1 item of "gates", first on line 1');
  });

  it("takes its thresholds from flags, and warns of a status in the wrong case", async () => {
    using box = new Sandbox({ log });
    const { stdout, stderr } = await box.run("stats", "log", "--close-margin", "10");
    assertMatch(stdout, /DEAD WEIGHT.*\n-+\nnone\.[^]*mail\/calm +16 decided +fail rate 0\.313/);
    assertStringIncludes(stderr, "first on line 36, counted as a pass");
    assertEquals((await box.run("stats", "none")).code, 2);
  });
});
