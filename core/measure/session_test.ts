import { assertEquals, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../tools/testing/env.ts";
import { rowsOf } from "../../tools/testing/harness.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { openRoot } from "../base/store/root.ts";
import { History } from "./history.ts";
import { nowhere, SCRATCH_FOLDER } from "./place.ts";
import { sessionOf } from "./testdata/session.ts";

const SERVER_ERROR = { reason: "500", outage: "server" };

/** Every run costs a dollar. `failureOf(n)` is that of the n-th, and `probe` that of the question after a server error. */
function lab({ failureOf = () => null, probe = null, ...options } = {}) {
  const box = new Sandbox();
  const home = shareHome(box);
  const seen = { calls: 0, underWay: 0, most: 0 };
  const client = {
    async run() {
      const failure = failureOf(++seen.calls);
      seen.most = Math.max(seen.most, ++seen.underWay);
      await new Promise((resolve) => setTimeout(resolve));
      seen.underWay--;
      return { answer: { text: "", toolCalls: [] }, failure, costUsd: 1, modelUsage: {} };
    },
    ask: () => Promise.resolve({ text: "OK", failure: probe, costUsd: 0.5, modelUsage: {} }),
  };
  const session = sessionOf(new History(openRoot(box.dir)), client, options);
  /** Follows a strategy that never has enough. */
  const follow = ({ next = () => ({}), ...attempt } = {}) =>
    session.follow({
      next,
      attempt: () => ({
        ...{ name: "case", kind: "run", request: { model: "m", files: [], stage: () => ({}) } },
        ...{ place: SCRATCH_FOLDER, judge: (result) => result, line: () => ({ case: "case" }), evidence: () => ({}) },
        ...attempt,
      }),
      ended() {},
    });
  const stored = () => rowsOf(box, "evals/results/history.jsonl");
  return { session, seen, follow, stored, [Symbol.dispose]: () => [home, box].forEach((one) => one[Symbol.dispose]()) };
}

describe("a session", () => {
  it("makes exactly its budget of runs, up to `jobs` at a time, and stores each", async () => {
    using l = lab({ budget: 7, jobs: 3 });
    await l.follow();
    assertEquals([l.seen.calls, l.seen.most, l.stored().length, l.session.left], [7, 3, 7, 0]);
  });

  it("starts no run that could pass the cap, with those under way counted", async () => {
    using l = lab({ maxUsd: 4.5, jobs: 8 });
    await l.follow();
    assertEquals([l.seen.calls, l.session.cap.used, l.session.halted], [4, 4, true]);
  });

  it("starts none when an earlier one cost more than the cap", async () => {
    using l = lab({ maxUsd: 2 });
    await l.follow({ price: 3 });
    assertEquals([l.seen.calls, l.session.cap.reached], [0, true]);
  });

  it("stops at an outage, and marks the run as no fault of its case", async () => {
    using l = lab({ failureOf: (n) => n === 2 ? { reason: "no credit", outage: "billing" } : null });
    await l.follow();
    assertEquals([l.stored().map(({ stopped }) => stopped), l.session.measured], [[undefined, "unmeasured"], 1]);
  });

  for (const [probe, calls, stopped] of [[null, 3, undefined], [SERVER_ERROR, 1, "unmeasured"]]) {
    it(`${probe ? "stops" : "goes on"} after a server error, as a paid question shows`, async () => {
      using l = lab({ budget: 3, probe, failureOf: (n) => n === 1 ? SERVER_ERROR : null });
      await l.follow();
      assertEquals([l.seen.calls, l.stored()[0].cost_usd, l.stored()[0].stopped], [calls, 1.5, stopped]);
    });
  }

  it("counts a run with no place as a hole that costs nothing", async () => {
    using l = lab({ budget: 2 });
    await l.follow({ place: nowhere("it needs a copy") });
    assertEquals([l.seen.calls, l.session.finished, l.session.measured, l.session.cap.used], [0, 2, 0, 0]);
  });

  it("stores what is under way before it passes on a strategy's error", async () => {
    using l = lab({ jobs: 3 });
    const next = (underWay) => {
      if (underWay.length === 2) throw new Error("no more");
      return {};
    };
    await assertRejects(() => l.follow({ next }), Error, "no more");
    assertEquals([l.seen.calls, l.stored().length], [3, 3]);
  });
});
