import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../tools/testing/env.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { checkQuotes } from "./quotes.ts";

const TRANSCRIPT = [
  { type: "user", uuid: "1", message: { content: "Please don't use tabs in the Python files, ok thanks" } },
  { type: "assistant", uuid: "2", message: { content: [{ type: "text", text: "I will indent with spaces." }] } },
].map((record) => `${JSON.stringify(record)}\n`).join("");

function faultOf(session, quote, options) {
  using box = new Sandbox({ "~/.claude/projects/p/abcd.jsonl": TRANSCRIPT });
  using _ = shareHome(box);
  return checkQuotes([{ session, quote }], options)[0].fault;
}

describe("checkQuotes", () => {
  for (
    const [session, quote, fault] of [
      ["abcd", "don't use tabs", null],
      ["ab", "don't use tabs ... Python  files", null],
      ["abcd", "Python files ... don't use tabs", "not-found"],
      ["abcd", "Don't use tabs", "not-found"],
      ["abcd", "use tabs in the Python", "negation-cut"],
      ["abcd", "ok thanks", "insubstantial"],
      ["abcd", "indent with spaces", "not-human"],
      ["gone", "don't use tabs", "expired"],
    ]
  ) {
    it(`finds ${fault} in "${quote}" of ${session}`, () => assertEquals(faultOf(session, quote), fault));
  }

  it("asks of a stored quote only that it is there", () => {
    assertEquals(faultOf("abcd", "use tabs", { strict: false }), null);
  });
});
