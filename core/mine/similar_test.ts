import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gistOf, relate } from "./similar.ts";

describe("relate", () => {
  for (
    const [a, b, expected] of [
      ["Use pnpm, not npm.", "Never use npm; use pnpm.", "same"],
      ["Never mock the database in tests.", "In tests, don't mock the database.", "same"],
      ["Never commit without running the tests.", "Always run the tests before you commit.", "same"],
      ["Prefer tabs over spaces.", "Use tabs instead of spaces.", "same"],
      ["Always squash commits.", "Never squash commits.", "opposite"],
      ["Use tabs, not spaces.", "Use spaces, not tabs.", "opposite"],
      ["Never commit without running the tests.", "Commit without running the tests.", "opposite"],
      ["Use tabs for indenting Python source files.", "Use spaces for indenting Python source files.", null],
      ["Wrap long Python comment lines near column 80.", "Wrap long Python comment lines near column 120.", null],
      ["Never push to main.", "Never use emojis.", null],
    ] as const
  ) {
    it(`${a} / ${b}`, () => {
      assertEquals([relate(gistOf(a), gistOf(b)), relate(gistOf(b), gistOf(a))], [expected, expected]);
    });
  }
});
