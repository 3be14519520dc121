import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { append, lineFinder, remove, replace, textAt } from "./json_text.ts";

describe("edits of JSON text", () => {
  it("append what is asked, and remove gives every byte back", () => {
    const documents = fc.tuple(
      fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }),
      fc.array(fc.jsonValue(), { minLength: 1 }),
      fc.constantFrom("", "\t", "  ", "    "),
      fc.constantFrom("\n", "\r\n"),
      fc.jsonValue(),
    );
    const property = fc.property(documents, ([others, list, indent, eol, value]) => {
      const text = JSON.stringify({ list, others }, null, indent).replaceAll("\n", eol) + eol;
      const grown = append(append(text, ["list"], value), ["others"], value, "a new, long key");
      const expected = { list: [...list, value], others: { ...others, "a new, long key": value } };
      assertEquals(JSON.parse(grown), JSON.parse(JSON.stringify(expected)));
      assertEquals(remove(remove(grown, ["list", list.length]), ["others", "a new, long key"]), text);
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it("follow the later of two equal keys, however it is spelt", () => {
    assertEquals(textAt('\ufeff{"a": [1], "\\u0061" : [ "]\\"" ] }', ["a", 0]), '"]\\""');
  });

  it("tell the line of a value, or of the nearest that holds its place, at any depth", () => {
    const deep = "[".repeat(100_000) + "]".repeat(100_000);
    const lineOf = lineFinder(`{"deep": ${deep},\r\n"a": {"b":\n[1,\n"\\n", {}]},\n"c": 1}`);
    assertEquals([[], ["a"], ["a", "b", 1], ["a", "none", "b"], ["c"]].map(lineOf), [1, 2, 4, 2, 5]);
  });

  it("remove a first member, and replace in the file's own layout", () => {
    assertEquals(remove("[ 1 ,\n 2 ]", [0]), "[ 2 ]");
    assertEquals(replace('{\r\n\t"a": 1\r\n}', ["a"], [2]), '{\r\n\t"a": [\r\n\t\t2\r\n\t]\r\n}');
  });
});
