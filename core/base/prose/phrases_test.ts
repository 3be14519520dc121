import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { hasOneOf, isOneOf, Phrases } from "./phrases.ts";
import { wordsOf } from "./words.ts";

describe("Phrases", () => {
  for (
    const [list, text, spans] of [
      ["i|we will, i will go", "So I'll go, we will", [[1, 4], [5, 7]]],
      ["in the? future", "in future, in the future", [[0, 2], [3, 6]]],
      ["a * c", "a b c a, c", [[0, 3]]],
      ["not ... again", "not that one again; not, again", [[0, 4]]],
      ["to you $", "to you all, to you", [[4, 6]]],
    ]
  ) {
    it(list, () => assertEquals(new Phrases(list).findAll(wordsOf(text)).map(({ start, end }) => [start, end]), spans));
  }
});

describe("a choice of words", () => {
  it("takes a whole word, and no missing one", () => {
    assertEquals(["by", "par", "b", "", undefined].map((word) => isOneOf(word, "by|par")), [
      true,
      true,
      false,
      false,
      false,
    ]);
    assertEquals([["sent", "par"], ["part"], []].map((words) => hasOneOf(words, "by|par")), [true, false, false]);
  });
});
