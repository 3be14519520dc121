import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { didYouMean } from "./nearest.ts";

describe("didYouMean", () => {
  const known = ["run", "prune", "integrate", "R0007"];
  const cases = [["prnue", "prune"], ["RUN", "run"], ["intgrat", "integrate"], ["r0070", "R0007"], ["elephant", null]];
  for (const [typed, word] of cases) {
    it(`takes ${typed} for ${word}`, () =>
      assertEquals(didYouMean(typed, known), word ? ` Did you mean ${word}?` : ""));
  }

  it("ignores case on both sides", () =>
    assertEquals(didYouMean("claude.md", ["CLAUDE.md"]), " Did you mean CLAUDE.md?"));

  it("has no guess when nothing is known", () => assertEquals(didYouMean("run", []), ""));
});
