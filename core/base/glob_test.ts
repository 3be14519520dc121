import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { matchesGlob } from "./glob.ts";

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
    ["a(1)+[.md", "a(1)+[.md", true],
    [`${"*a".repeat(40)}b`, "a".repeat(200), false],
  ];
  for (const [glob, path, fits] of table) it(`${glob} on ${path}`, () => assertEquals(matchesGlob(glob, path), fits));
});
