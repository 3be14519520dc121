import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { visible, writeRaw } from "./output.ts";

describe("visible", () => {
  it("spells out what could drive a terminal", () => {
    assertEquals(visible("\x1b[2J\r\x07\x9b\u202e"), "\\u001b[2J\\u000d\\u0007\\u009b\\u202e");
  });

  it("leaves ordinary text alone", () => assertEquals(visible("é\t日本 👩\u200d💻\n"), "é\t日本 👩\u200d💻\n"));

  it("does not change what JSON means", () => {
    const text = fc.string({ unit: fc.constantFrom("\\", "\x1b", "\x7f", "\x9b", "\u202e", "\u2066", "u") });
    fc.assert(fc.property(text, (text) => JSON.parse(visible(JSON.stringify(text))) === text), { seed: 1 });
  });
});

describe("writeRaw", () => {
  const failing = (error) => ({
    tries: 0,
    writeSync() {
      this.tries++;
      throw error;
    },
  });

  it("stops writing once the reader has gone", () => {
    const stream = failing(new Deno.errors.BrokenPipe());
    writeRaw(stream, "a");
    writeRaw(stream, "b");
    assertEquals(stream.tries, 1);
  });

  it("does not hide a full disk", () => {
    assertThrows(() => writeRaw(failing(new Error("No space left")), "a"), Error, "No space left");
  });
});
