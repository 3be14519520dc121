import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { LONGEST_PASSAGE, passagesOf } from "./passages.ts";

const CASES = {
  "nested headings": ["# A\none\n## B ##\n\ntwo\n# C\nthree", ["2 A one", "5 A/B two", "7 C three"]],
  "underlined headings": ["A\n===\none\n\nB\n~~~\ntwo\n\nC\n---\nthree", ["3 A one", "7 A/B two", "11 A/C three"]],
  "AsciiDoc": ["= A\n\n== B\none", ["4 A/B one"]],
  "a comment in a fence": ["# A\n```sh\n# no\n```", ["2 A ```sh\n# no\n```"]],
  "front matter and comments": ["---\ntitle: x\n---\n# A\n<!-- a\nb -->\none", ["7 A one"]],
  "a private key": [
    "# A\n-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\n-----END PRIVATE KEY-----\n# B\none",
    ["2 A [redacted]", "6 B one"],
  ],
  "a key's header in a sentence": [
    "# A\nIt starts with -----BEGIN PRIVATE KEY----- always.\n# B\none",
    ["2 A It starts with [redacted] always.", "4 B one"],
  ],
} as const;

describe("passagesOf", () => {
  for (const [name, [text, expected]] of Object.entries(CASES)) {
    it(name, () => {
      const found = passagesOf(text).map(({ line, headings, text }) => `${line} ${headings.join("/")} ${text}`);
      assertEquals(found, [...expected]);
    });
  }

  it("keeps every word of prose, in bounded passages that are on the line they name", () => {
    const line = fc.array(fc.constantFrom("alpha", "beta.", "gamma"), { maxLength: 200, size: "max" });
    const document = fc.array(fc.oneof(line, fc.constant([])).map((words) => words.join(" ")));
    fc.assert(
      fc.property(document, (lines) => {
        const passages = passagesOf(lines.join("\n"));
        assertEquals(passages.flatMap(({ text }) => text.split(/\s+/)), lines.join(" ").split(" ").filter(Boolean));
        for (const { line, text } of passages) {
          assert(text.length <= LONGEST_PASSAGE && lines[line - 1].includes(text.split("\n")[0]));
        }
      }),
      { seed: 1 },
    );
  });
});
