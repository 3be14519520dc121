import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { termsOf } from "./terms.ts";

describe("termsOf", () => {
  for (
    const [text, terms] of [
      ["The tests aren't RUNNING", ["test", "run"]],
      ["getUser snake_case", ["getus", "get", "user", "snake", "case"]],
      ["HTTPServer URLs", ["httpserver", "http", "server", "url"]],
      ["cafe\u0301 caf\u00e9", ["caf\u00e9", "caf\u00e9"]],
      ["\u6570\u636e\u5e93sql", ["\u6570\u636e", "\u636e\u5e93", "sql"]],
      [`${"ab12".repeat(20)} x #size @0`, ["size"]],
    ] as const
  ) it(`reads ${text.slice(0, 30)}`, () => assertEquals(termsOf(text), terms));
});
