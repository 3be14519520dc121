import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { plannedReason } from "./post_commit.ts";
import { decisionsOf } from "./decision.ts";
import { withinBudget } from "./digest.ts";

const NOW = new Date("2026-03-31T00:00:00Z");
const plan = (title, day, path, session = title) => ({
  session,
  title,
  at: `2026-${day}T00:00:00Z`,
  fingerprint: `${title} ${day}`,
  analysis: "because ".repeat(20),
  files: [{ path, type: "modify", reason: `for ${title}` }],
  rules: [],
});

describe("decisions", () => {
  it("gives a file the reason of the current plan, else of an open one", () => {
    const plans = [plan("stale", "01-01", "s"), plan("done", "03-10", "d"), plan("open", "03-20", "./lib/")];
    const decisions = decisionsOf([...plans, plan("current", "03-31", "c")], []);
    for (const at of [0, 2]) decisions[at].files[0].committed = true;
    const reasonOf = (path) => plannedReason({ path, type: "modify" }, decisions, NOW)?.reason ?? null;
    assertEquals(["c", "lib/x", "library", "d", "s"].map(reasonOf), ["for current", "for open", null, null, null]);
  });

  it("takes a glob in a plan as the gate does", () => {
    const decisions = decisionsOf([plan("tests", "03-31", "test/*.test.ts")], []);
    const reasonOf = (path) => plannedReason({ path, type: "create" }, decisions, NOW)?.reason ?? null;
    assertEquals(["test/a.test.ts", "test/a.ts"].map(reasonOf), ["for tests", null]);
  });

  it("takes the top folder in a plan as the gate does", () => {
    const decisions = decisionsOf([plan("all", "03-31", "")], []);
    assertEquals(plannedReason({ path: "src/a.ts", type: "modify" }, decisions, NOW)?.reason, "for all");
  });

  it("keeps only the revision of a plan that no commit came of", () => {
    const decisions = decisionsOf([plan("one", "03-01", "a"), plan("one", "03-02", "b")], []);
    assertEquals(decisions.map(({ files }) => files[0].path), ["b"]);
  });

  it("sheds rationales, then reasons, then the oldest decisions", () => {
    const decisions = decisionsOf([plan("old", "03-01", "a"), plan("new", "03-02", "b")], []);
    const steps = [];
    for (let digest = withinBudget(decisions, 1000); digest.tokens > 0;) {
      digest = withinBudget(decisions, digest.tokens - 1);
      steps.push(`${Object.values(digest.shed)} ${digest.decisions.map(({ title }) => title)}`);
    }
    assertEquals(steps, ["1,0,0 new,old", "2,0,0 new,old", "2,1,0 new,old", "2,2,0 new,old", "1,1,1 new", "0,0,2 "]);
  });
});
