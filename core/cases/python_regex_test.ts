import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../base/errors.ts";
import { translatePattern } from "./python_regex.ts";

const raw = String.raw;

describe("translatePattern", () => {
  // Pattern, text, and the matches that Python finds.
  const table = [
    ["(?i)ok", "OK", ["OK"]],
    [raw`(?m)\Aa|b\Z`, "a\na b\nb", ["a", "b"]],
    [raw`b\Z`, "b\n", []],
    ["b$", "b\nb\n", ["b"]],
    ["(?m)^.$", "a\rb\nc", ["c"]],
    ["a.b", "a\rb a\nb a😀b", ["a\rb", "a😀b"]],
    ["(?s:a.)b.", "a\nb\n a\nbc", ["a\nbc"]],
    [raw`(?P<x>\w)(?P=x)(?#twice)`, "éé ab", ["éé"]],
    [raw`(a)\1(?#)0`, "aa0", ["aa0"]],
    [raw`\bété\b`, "été, répétés", ["été"]],
    [raw`\bt\b`, "été t", ["t"]],
    [raw`\ba?-`, " - b-", ["-"]],
    [raw`\Bt`, "ét t", ["t"]],
    [raw`\B`, "a😀b", []],
    [raw`(?a)\w+`, "été", ["t"]],
    [raw`\d+`, "٣4", ["٣4"]],
    [raw`[\w-]+`, "é-a b", ["é-a", "b"]],
    [raw`[^\W\d_]+`, "é1_b", ["é", "b"]],
    [raw`[\W_]+`, "é_ b", ["_ "]],
    ["ba{,2}", "baaa", ["baa"]],
    ["[]a]+", "a]b", ["a]"]],
    ["[^][]+", "[a]", ["a"]],
    ["[a^[-]+", "^[-", ["^[-"]],
    ["(?x) a \\  b # why\n [ #]", "a b#", ["a b#"]],
    ["{a}{}]x{", "{a}{}]x{", ["{a}{}]x{"]],
    [raw`\-\"\#\'\/`, `-"#'/`, [`-"#'/`]],
    [raw`\101\0\a[\U0001F600-\U0001F64F]`, "A\0\x07😀", ["A\0\x07😀"]],
    // Spellings that only JavaScript has.
    [raw`(?<x>\p{Lu})\k<x>[^]*`, "ÉÉ\n", ["ÉÉ\n"]],
    [raw`\ud83d\ude00[\ud83d\ude00]`, "😀😀", ["😀😀"]],
  ];
  for (const [pattern, text, matches] of table) {
    it(`keeps the meaning of ${JSON.stringify(pattern)}`, () => {
      const { source, flags } = translatePattern(pattern, "");
      assertEquals([...text.match(new RegExp(source, `${flags}g`)) ?? []], matches);
    });
  }

  const refused = [
    ["(?>a)", "atomic"],
    ["a++", "possessive"],
    ["(a)?(?(1)b)", "conditional"],
    ["a(?i:b)", "letter case"],
    ["a(?i)", "at the start"],
    [raw`\N{BULLET}`, "named character"],
    ["[a", "not closed"],
    ["(a", "unterminated group"],
    [raw`\q`, "invalid escape"],
    ["a".repeat(20_001), "characters long"],
    [raw`\bword\b|`.repeat(301), "list of words"],
  ];
  for (const [pattern, cause] of refused) {
    it(`names the cause: ${cause}`, () => void assertThrows(() => translatePattern(pattern, ""), Refusal, cause));
  }
});
