import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { isQuestion, ownSentences, paragraphsOf, sentencesOf, tailOf } from "./sentences.ts";

describe("sentences", () => {
  for (
    const [text, sentences] of [
      ["See a.ts in v1.2, e.g. here. Done! Ok?", ["See a.ts in v1.2, e.g. here.", "Done!", "Ok?"]],
      ["# Title\nbody\n- one\n2. two", ["Title", "body", "one", "two"]],
      ["| a |\n|---|\n| b |", ["| a |", "| b |"]],
      ["I did not\r\npush it.", ["I did not push it."]],
      ["**Done.** Next", ["**Done.**", "Next"]],
    ]
  ) it(JSON.stringify(text), () => assertEquals(sentencesOf(text), sentences));

  it("parts paragraphs at blank lines", () => assertEquals(paragraphsOf("a\nb\r\n \r\n\nc"), ["a\nb", "c"]));
  it("starts a tail with a whole sentence", () => assertEquals(tailOf("One. I did not push.", 6), "I did not push."));
  it("knows a question", () => assertEquals(["**Ok ?**", "a?b."].map(isQuestion), [true, false]));
});

it("ownSentences leaves out code and quotations, and cuts at the start of a sentence", () => {
  const message = "I did not push it. Run `make`.\n\n> Merged.\n\nIt isn't done.";
  assertEquals(ownSentences(message).map(({ text }) => text), ["I did not push it.", "Run [code].", "It isn't done."]);
  assertEquals(ownSentences(message, 5), [{ text: "It isn't done.", words: ["it", "is", "not", "done"] }]);
});
