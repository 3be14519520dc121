import { assertEquals, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "./errors.ts";
import { compilePatterns } from "./linear_pattern.ts";

describe("a user's pattern", () => {
  for (
    const [pattern, options, hit, miss] of [
      ["ship it", {}, "we ship it", "Ship it"],
      ["ship it", { ignoreCase: true }, "Ship it", "shipit"],
      ["from \\s now  # a comment (\n \\ on", { verbose: true }, "From now on", "fromnowon"],
      ["(?x) a [ #] b", {}, "a#b", "ab"],
      ["(?i)\\Aabc\\Z", {}, "ABC", "abc d"],
      ["\\bété\\b", {}, "cet été, oui", "la société"],
      ["^\\w+$", {}, "déjà", "a b"],
      ["^[\\w-]+$", {}, "peut-être", "a b"],
      ["[\\u2013\\u2014]", {}, "a\u2014b", "a-b"],
      ["^a{,2}(?#why)(?P<end>b)$", {}, "aab", "aaab"],
      ["^(a+)+$", {}, "aaa", `${"a".repeat(5000)}!`],
    ]
  ) {
    it(JSON.stringify(pattern), async () => {
      const matches = await compilePatterns(["never seen", pattern], options);
      assertEquals([matches(hit) !== null, matches(miss)], [true, null]);
    });
  }

  it("is refused with the cause when it cannot be used", async () => {
    await assertRejects(() => compilePatterns(["a(?!b)"]), Refusal, "look around");
    await assertRejects(() => compilePatterns(["(a"]), Refusal, "(a cannot be used");
  });
});
