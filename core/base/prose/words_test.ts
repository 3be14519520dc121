import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { wordSet, wordsOf } from "./words.ts";

describe("wordsOf", () => {
  for (
    const [text, words] of [
      ["**I’ll** _not_, can't, don't", "i will not , can not , do not"],
      ["It's npm's re-run of src/a.ts.", "it is npm 's re-run of src/a.ts"],
      ["It’s been sent, the PR's already been merged", "it has been sent , the pr has already been merged"],
      ["J'ai poussé, dis-moi aujourd'hui", "j' ai poussé , dis moi aujourd'hui"],
      ["a \u2014 [code] - b", "a - [code] - b"],
    ]
  ) it(words, () => assertEquals(wordsOf(text).join(" "), words));
});

it("a set of words is found in a sentence, and holds no missing word", () => {
  const set = wordSet(" push\n merge ");
  assertEquals([set.foundIn(["i", "merge"]), set.foundIn(["merged"]), set.has(undefined)], [true, false, false]);
});
