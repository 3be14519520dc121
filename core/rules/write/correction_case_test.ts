import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../base/errors.ts";
import { caseForCorrection } from "./correction_case.ts";

function caseWith(request) {
  const none = { forbid: [], require: [], uses: [], mustMatch: [], mustNotMatch: [], outbox: false };
  return caseForCorrection({ id: "0007", text: "No emoji!", tag: "emoji" }, { prompt: "Write.", ...none, ...request });
}

describe("caseForCorrection", () => {
  it("names the case and its graders after the correction", () => {
    const { name, tags, graders } = caseWith({ forbid: ["a", "b"], require: ["c"], judge: "Is it plain?" });
    assertEquals([name, tags], ["0007-no-emoji", ["emoji"]]);
    assertEquals(graders.map(({ name }) => name), [
      "forbids-emoji-1",
      "forbids-emoji-2",
      "requires-emoji",
      "judge-emoji",
    ]);
  });

  it("gives the shared samples only to graders that have none of their own", () => {
    const mustMatch = ["shared", "forbids-emoji-2=second", "require=a=b"];
    const { graders } = caseWith({ forbid: ["a", "b"], require: ["c"], mustMatch });
    assertEquals(graders.map(({ mustMatch }) => mustMatch), [["shared"], ["second"], ["a=b"]]);
  });

  it("asks for an outbox, and fails an answer that has none", () => {
    const { prompt, graders } = caseWith({ forbid: ["a"], outbox: true });
    assertStringIncludes(prompt, "--- END OUTBOX ---");
    assertEquals(graders.at(-1).name, "has-outbox");
  });

  const REFUSED = {
    "needs a grader": {},
    "--outbox applies to patterns": { judge: "Is it plain?", outbox: true },
    "a sample proves a pattern": { judge: "Is it plain?", mustMatch: ["a"] },
    "require= names no grader": { forbid: ["a"], mustNotMatch: ["require=b"] },
  };
  for (const [words, request] of Object.entries(REFUSED)) {
    it(`refuses with "${words}"`, () => void assertThrows(() => caseWith(request), Refusal, words));
  }
});
