import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { isNegatedAt } from "./grammar.ts";
import { wordsOf } from "./words.ts";

it("a negation reaches to the end of its clause", () => {
  const texts = ["I haven't pushed", "Je n'ai rien poussé", "No errors, pushed"];
  assertEquals(texts.map(wordsOf).map((words) => isNegatedAt(words, words.length - 1)), [true, true, false]);
});
