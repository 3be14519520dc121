import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { isSystemError } from "./errors.ts";

describe("isSystemError", () => {
  it("tells the operating system's errors from bugs", () => {
    const missing = assertThrows(() => Deno.readFileSync("/no/such/file"));
    assertEquals([missing, new TypeError("x is not a function"), "(os error 2)"].map(isSystemError), [
      true,
      false,
      false,
    ]);
  });
});
