import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { matchesGlob, matchesName } from "./glob.ts";

describe("matchesGlob", () => {
  const table = [
    ["*.md", "docs/a.md", true],
    ["*.md", "a.mdx", false],
    ["./a.md", "a.md", true],
    ["**/a.md", "a.md", true],
    ["**/a.md", "x/y/a.md", true],
    ["**/a.md", "xa.md", false],
    ["?.[jt]s", "é.ts", true],
    ["[!a-c].md", "b.md", false],
    ["[]a]", "]", true],
    ["[\\]", "\\", true],
    ["[z-a]", "z", false],
    ["[!z-a]", "b", false],
    ["a(1)+[.md", "a(1)+[.md", true],
    [`${"*a".repeat(40)}b`, "a".repeat(200), false],
  ];
  for (const [glob, path, fits] of table) it(`${glob} on ${path}`, () => assertEquals(matchesGlob(glob, path), fits));
});

describe("matchesName", () => {
  const table = [
    ["*.env", "a.env", true],
    ["*env", ".env", false],
    [".e[m-o]?", ".env", true],
    ["[^a]b", "ab", false],
    ["[[]id]", "[id]", true],
    ["[z-ab]", "b", true],
    ["*".repeat(256), "a", false],
  ];
  for (const [glob, name, fits] of table) {
    it(`${glob.slice(0, 12)} on ${name}`, () => assertEquals(matchesName(glob, name), fits));
  }
});
