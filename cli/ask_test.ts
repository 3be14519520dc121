import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { askYes } from "./ask.ts";

describe("askYes", () => {
  it("takes a closed terminal for a no, and waits for the signal that follows", async () => {
    const controller = new AbortController();
    Object.assign(Deno.stdin, {
      isTerminal: () => true,
      read() {
        setTimeout(() => controller.abort(), 1);
        return Promise.reject(new Error("Input/output error (os error 5)"));
      },
    });
    try {
      assertEquals([await askYes("", "--yes", controller.signal), controller.signal.aborted], [false, true]);
    } finally {
      for (const name of ["isTerminal", "read"]) Reflect.deleteProperty(Deno.stdin, name);
    }
  });
});
