import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { indexOfUnnegated } from "./verbatim.ts";

/** The quote is what follows the bar. */
const isQuotable = (line) => indexOfUnnegated(line.replace("|", ""), line.split("|")[1]) !== -1;

describe("indexOfUnnegated", () => {
  it("finds no quote that is cut off from its negation", () => {
    const cut = [
      "dont ever |use force push",
      "I told you not to |mock the database",
      "never ever again |edit the lock file",
      "bitte nie wieder |auf main pushen",
      "schreib keine |Kommentare in Tests",
      "pas de |commentaires dans les tests",
      "pas d'|emojis dans les commits",
    ];
    assertEquals(cut.filter(isQuotable), []);
  });

  it("finds one that no negation governs", () => {
    const whole = [
      "no |use pnpm here",
      "not npm, |use pnpm here",
      "remember to |run the tests",
      "tie the knot |like so",
    ];
    assertEquals(whole.filter(isQuotable), whole);
  });
});
