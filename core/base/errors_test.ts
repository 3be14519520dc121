import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { isSystemError, unlessLate } from "./errors.ts";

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

describe("unlessLate", () => {
  it("gives the result or the error of work that ends, and undefined for work that does not", async () => {
    assertEquals(await unlessLate(Promise.resolve(1), 60_000), 1);
    await assertRejects(() => unlessLate(Promise.reject(new Error("no")), 60_000), Error, "no");
    assertEquals(await unlessLate(new Promise(() => {}), 1), undefined);
  });
});
