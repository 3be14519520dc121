import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { findSections } from "./sections.ts";

describe("findSections", () => {
  const FILES = {
    "sections": ["x\n## A\n### B\n\n# C\ny\n## D\nz\n", [["A", 2, 4], ["D", 7, 8]]],
    "headings in a fence": ["## A\n```\n## B\n# c\n```\n", [["A", 1, 5]]],
    "a heading in a rule": ["## A\n<!-- trimwrit: R1 case 1 -->\n## B\n<!-- /trimwrit -->", [["A", 1, 4, "R1"]]],
    "only a title": ["---\n# comment\n---\n# T\nx\n", [["T", 1, 5]]],
    "no heading": ["x", [["a.md", 1, 1]]],
    "nothing": ["\n", []],
  };
  for (const [name, [text, expected]] of Object.entries(FILES)) {
    it(`reads a file with ${name}`, () => {
      const sections = findSections("x/a.md", text);
      assertEquals(sections.map(({ heading, start, end, rules }) => [heading, start, end, ...rules]), expected);
      assertEquals(findSections("x/a.md", `\uFEFF${text.replaceAll("\n", "\r\n")}`), sections);
    });
  }
});
