import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { compilePatterns } from "../../base/linear_pattern.ts";
import { requiredLiterals } from "./literals.ts";

describe("requiredLiterals", () => {
  it("finds the longest words that a match must hold", () => {
    const table = {
      "--no-verify": ["--no-verify"],
      "git\\s+push.*--force(?!-with-lease)": ["--force"],
      "\\b(npm|yarn)\\b": ["npm", "yarn"],
      "(?i)DROP table|truncate": ["table", "truncate"],
      "colou?r": ["colo"],
      "console\\.log\\(": ["console.log("],
      "(abcdef)?x": ["x"],
      "abc|.": [],
      "\\x41bc": [],
      "(?x)a b # comment": [],
    };
    for (const [pattern, words] of Object.entries(table)) assertEquals(requiredLiterals(pattern), words, pattern);
  });

  it("never rules out a text that matches", async () => {
    const part = fc.constantFrom(..."a b ab A . \\. | ( ) (?: ? * + {0,2} {,1} {2} { [ab] \\b (?i) -".split(" "));
    const joined = (item) => fc.array(item, { maxLength: 7 }).map((parts) => parts.join(""));
    const texts = fc.array(joined(fc.constantFrom(..."abA.-{ ")), { minLength: 10 });
    const holds = fc.asyncProperty(joined(part), texts, async (pattern, samples) => {
      const matcher = await compilePatterns([pattern]).catch(() => () => null);
      const words = requiredLiterals(pattern);
      for (const text of samples.filter((text) => matcher(text) !== null)) {
        assert(words.length === 0 || words.some((word) => text.toLowerCase().includes(word)));
      }
    });
    await fc.assert(holds, { seed: 5, numRuns: 1500 });
  });
});
