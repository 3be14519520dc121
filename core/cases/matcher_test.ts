import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { runSearches } from "./matcher.ts";

async function startsChild(source, text) {
  const real = Object.getOwnPropertyDescriptor(Deno, "Command");
  const started = new Error("a child");
  const value = class {
    constructor() {
      throw started;
    }
  };
  Object.defineProperty(Deno, "Command", { value, configurable: true });
  try {
    await runSearches([{ pattern: { source, flags: "i", written: source }, texts: [text] }]);
    return false;
  } catch (error) {
    if (error !== started) throw error;
    return true;
  } finally {
    Object.defineProperty(Deno, "Command", real);
  }
}

describe("runSearches", () => {
  for (
    const [source, size, expected] of [
      ["one|two", 1e6, false],
      ["\\b\\d+ (?:hours?|days?)\\b", 200, false],
      ["a.*b", 100, false],
      ["a.*b", 1e5, true],
      ["a*a*a*a*a*a*b", 50, true],
      ["(a+)+b", 5, true],
      ["(a|aa){1,99}b", 5, true],
      ["(a*)\\1b", 5, true],
      [`${"a?".repeat(40)}b`, 40, true],
      [`${"(a|a)".repeat(40)}b`, 40, true],
    ]
  ) {
    it(`starts ${expected ? "a" : "no"} child for ${source.slice(0, 30)} on ${size} characters`, async () => {
      assertEquals(await startsChild(source, "a".repeat(size)), expected);
    });
  }
});
