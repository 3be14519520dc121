import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { advance, isModeLocked, mayTestByHand, pendingStep } from "./machine.ts";
import { MODES } from "./state.ts";

const pick = (...values) => fc.constantFrom(...values);
const fingerprints = pick("a", "a", "a", "b");
const approval = (step, fingerprint) => ({ kind: "approval", step, plan: { path: "p", fingerprint, base: "" } });
const replied = (at, grant) => ({ kind: "replied", claim: { at, words: "", grant } });
const reply = (at, grant, proof = at) => [replied(at, grant), { kind: "settled", at, proof }];

const grants = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(pick("plan", "tests", "drift"), fingerprints).map((pair) => approval(...pair)) },
  pick({ kind: "replan" }, { kind: "manual test" }),
  pick(...MODES, "work", "work").map((mode) => ({ kind: "mode", mode })),
);
const times = pick("1", "2", "3");

function histories(proofs, setters) {
  const single = fc.oneof(
    fc.record({ kind: pick("mode"), mode: pick(...MODES), by: pick(...setters) }),
    fc.tuple(times, grants).map((pair) => replied(...pair)),
    fc.record({ kind: pick("settled"), at: times, proof: proofs }),
    fc.record({ kind: pick("committed"), fingerprint: fingerprints }),
    pick({ kind: "refused", check: "plan" }),
  );
  const paired = fc.tuple(times, grants, proofs).map((three) => reply(...three));
  return fc.array(fc.oneof(single, paired), { maxLength: 60, size: "max" }).map((inputs) => inputs.flat());
}

const ANY = histories(pick(null, "u1", "u2", "u3", "u4"), ["user", "agent", "routing"]);
const WORK = advance({}, { kind: "mode", mode: "work", by: "routing" });
const RUNS = { seed: 6, numRuns: 500 };

describe("the workflow", () => {
  it("reaches implementation only by two proven replies, for the plan and then for its tests", () => {
    let reached = 0;
    fc.assert(
      fc.property(ANY, (inputs) => {
        let [state, proven] = [WORK, []];
        for (const input of inputs) {
          const next = advance(state, input);
          if (next.phase === undefined || next.phase === "planning") proven = [];
          else if (next.phase !== state.phase) proven.push({ step: state.claim.grant.step, proof: input.proof });
          if (next.phase === "implementation") {
            reached++;
            assertEquals(proven.map(({ step }) => step), ["plan", "tests"]);
            assert(proven.every(({ proof }) => typeof proof === "string"));
            if (state.phase === "testing") {
              assert(input.proof !== state.spent);
              assertEquals(next.plan.fingerprint, state.plan.fingerprint);
            }
          }
          assertEquals(next.phase !== undefined, next.mode === "work");
          state = next;
        }
      }),
      RUNS,
    );
    assert(reached > 100, `implementation was reached only ${reached} times`);
  });

  it("never moves, nor leaves work or debug mode, without the user", () => {
    fc.assert(
      fc.property(pick("work", "debug"), histories(pick(null), ["agent", "routing"]), (mode, inputs) => {
        const start = advance({}, { kind: "mode", mode, by: "agent" });
        const end = inputs.reduce(advance, start);
        assert(isModeLocked(end));
        assertEquals([end.mode, end.phase, end.manualTestAt], [mode, start.phase, undefined]);
      }),
      RUNS,
    );
  });

  it("is the same when parallel hooks repeat an input", () => {
    fc.assert(
      fc.property(ANY, (all) => {
        const inputs = all.filter(({ kind }) => kind !== "refused");
        assertEquals(inputs.flatMap((input) => [input, input]).reduce(advance, WORK), inputs.reduce(advance, WORK));
      }),
      RUNS,
    );
  });

  it("uses a reply once", () => {
    const inputs = [...reply("1", approval("plan", "a"), "u"), ...reply("2", approval("tests", "a"), "u")];
    assertEquals(inputs.reduce(advance, WORK).phase, "testing");
  });

  it("binds a changed plan again without moving on", () => {
    const testing = reply("1", approval("plan", "a")).reduce(advance, WORK);
    assertEquals(pendingStep(testing, "b"), "drift");
    assertEquals(pendingStep(reply("2", approval("drift", "b")).reduce(advance, testing), "b"), "tests");
  });

  it("lets a manual-test grant lapse after 30 minutes", () => {
    const state = reply("2026-01-01T10:00:00Z", { kind: "manual test" }).reduce(advance, WORK);
    assertEquals(["10:29", "10:31"].map((time) => mayTestByHand(state, new Date(`2026-01-01T${time}Z`))), [
      true,
      false,
    ]);
  });
});
