import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lastOfEach, memoized } from "./memo.ts";

describe("one value for each key", () => {
  it("is worked out once, even when it is undefined", () => {
    const asked = [];
    ["a", "b", "a"].forEach(memoized((key) => void asked.push(key)));
    assertEquals(asked, ["a", "b"]);
  });

  it("is the last item, in the place of the first", () => {
    assertEquals(lastOfEach(["a1", "b1", "a2"], (item) => item[0]), ["a2", "b1"]);
  });
});
