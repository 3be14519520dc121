import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { commaList, compareText, count, excerpt, oneLine, plainText, slug, splitLines } from "./text.ts";

const CASES = [
  [oneLine, [" a\r\n\tb  c "], "a b c"],
  [slug, ["Don't use --force, EVER", 4], "don-t-use-force"],
  [slug, ["日本語", 4], ""],
  [plainText, ["\uFEFFa\r\nb\rc\n\uFEFF"], "a\nb\nc\n\uFEFF"],
  [splitLines, ["a\r\n\nb\rc"], ["a\r\n", "\n", "b\r", "c"]],
  [splitLines, [""], []],
  [commaList, [" a, ,b c,"], ["a", "b c"]],
  [excerpt, ["one\ntwo", 7], "one two"],
  [excerpt, ["one two three", 7], "one ..."],
  [excerpt, ["😀😀😀😀😀😀", 5], "😀😀..."],
  [excerpt, [`a${" ".repeat(60)}b`, 5], "a b"],
  [count, [1, "run"], "1 run"],
  [count, [0, "run"], "0 runs"],
  [compareText, ["Z", "a"], -1],
  [compareText, ["é", "z"], 1],
  [compareText, ["a", "a"], 0],
];

const text = fc.string({ unit: fc.constantFrom("a", "😀", " ", "\r", "\n", "\u2028"), maxLength: 60 });

describe("text", () => {
  for (const [call, args, expected] of CASES) {
    it(`${call.name} ${JSON.stringify(args)}`, () => assertEquals(call(...args), expected));
  }

  it("splits into lines without losing a byte", () => {
    fc.assert(fc.property(text, (text) => assertEquals(splitLines(text).join(""), text)), { seed: 1 });
  });

  it("cuts an excerpt to its length, between characters", () => {
    const fits = (text, length) =>
      assert([...excerpt(text, length)].length <= length && excerpt(text, length).isWellFormed());
    fc.assert(fc.property(text, fc.integer({ min: 3, max: 10 }), fits), { seed: 1 });
  });
});
