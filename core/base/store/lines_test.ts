import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { MAX_LINE_BYTES, readLines, readSavedLines } from "./lines.ts";

function linesOf(content, from) {
  using box = new Sandbox({ log: content });
  return Array.from(
    readLines(box.path("log"), from),
    ({ bytes, end, complete }) => [bytes && new TextDecoder().decode(bytes), end, complete],
  );
}

describe("readLines", () => {
  it("gives each line's end in bytes, and marks a torn one", () => {
    assertEquals(linesOf("é\n\nb"), [["é", 3, true], ["", 4, true], ["b", 5, false]]);
  });

  it("resumes from an offset", () => assertEquals(linesOf("a\nb\n", 2), [["b", 4, true]]));

  it("finds none in an empty or missing file", () => {
    assertEquals([linesOf(""), [...readLines("/no/such/file")]], [[], []]);
  });

  it("gives the same lines wherever the reads fall", () => {
    const length = fc.oneof(fc.nat(3), fc.integer({ min: 262_142, max: 262_145 }), fc.nat(600_000));
    const property = fc.property(fc.array(length, { maxLength: 5 }), (lengths) => {
      const lines = lengths.map((length, index) => String(index).repeat(length));
      let end = 0;
      const expected = lines.map((line) => [line, end += line.length + 1, true]);
      return JSON.stringify(linesOf(lines.map((line) => `${line}\n`).join(""))) === JSON.stringify(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("skips a line over the limit and goes on", () => {
    const long = "x".repeat(MAX_LINE_BYTES + 1);
    assertEquals(linesOf(`a\n${long}\nb\n${long}`), [
      ["a", 2, true],
      [null, long.length + 3, true],
      ["b", long.length + 5, true],
      [null, 2 * long.length + 5, false],
    ]);
  });
});

describe("readSavedLines", () => {
  it("ends a line at LF, CRLF or a lone CR, wherever the reads fall", () => {
    const length = fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 262_140, max: 262_145 }));
    const line = fc.tuple(length, fc.constantFrom("\n", "\r\n", "\r"));
    const property = fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
      using box = new Sandbox({ log: lines.map(([length, end]) => "x".repeat(length) + end).join("") });
      const read = Array.from(readSavedLines(box.path("log")), ({ bytes }) => new TextDecoder().decode(bytes).trim());
      assertEquals(read.map((text) => text.length), lines.map(([length]) => length));
    });
    fc.assert(property, { seed: 1, numRuns: 60, examples: [[[[262_143, "\r"], [1, "\r"]]], [[[262_143, "\r\n"]]]] });
  });
});
