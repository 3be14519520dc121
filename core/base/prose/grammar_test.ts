import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { afterLast, beforeFirst, isNegatedAt, wordsBefore } from "./grammar.ts";
import { wordsOf } from "./words.ts";

it("a negation reaches to the end of its clause", () => {
  const texts = ["I haven't pushed", "Je n'ai rien poussé", "No errors, pushed"];
  assertEquals(texts.map(wordsOf).map((words) => isNegatedAt(words, words.length - 1)), [true, true, false]);
});

it("a cut keeps all the words when none fits", () => {
  const [words, isB, never] = [[..."abcbd"], (word) => word === "b", () => false];
  assertEquals([beforeFirst(words, isB), afterLast(words, isB)], [["a"], ["d"]]);
  assertEquals([beforeFirst(words, never), afterLast(words, never)], [words, words]);
  assertEquals([wordsBefore(words, 3, 2), wordsBefore(words, 1, 2)], [["b", "c"], ["a"]]);
});
