import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { DamagedTable, pack, unpack, withTable, writeTable } from "./table.ts";

describe("a table", () => {
  it("gives back what was written, and nothing else", () => {
    using box = new Sandbox();
    const text = fc.string({ unit: "binary" });
    const property = fc.property(fc.array(fc.tuple(text, text)), text, (pairs, other) => {
      const values = new Map(pairs);
      writeTable(box.path("t"), new Map([...values].map(([key, value]) => [key, pack(value)])));
      withTable(box.path("t"), (table) => {
        for (const key of [...values.keys(), other]) assertEquals(unpack(table, key), values.get(key));
      });
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("never gives a wrong value, whichever byte the disk changes", () => {
    using box = new Sandbox();
    const path = box.path("t");
    const keys = ["one", "two", "three"];
    const readAll = () => withTable(path, (table) => keys.map((key) => unpack(table, key)));
    writeTable(path, new Map(keys.map((key) => [key, pack(key)])));
    const [bytes, { mtime }] = [Deno.readFileSync(path), Deno.statSync(path)];
    for (let at = 0; at < bytes.length; at++) {
      Deno.writeFileSync(path, bytes.with(at, bytes[at] ^ 0x81));
      Deno.utimeSync(path, mtime, mtime);
      try {
        assertEquals(readAll(), keys);
      } catch (error) {
        if (!(error instanceof DamagedTable)) throw error;
      }
    }
  });

  it("is refused at once after another program has written to it", () => {
    using box = new Sandbox();
    writeTable(box.path("t"), new Map());
    Deno.writeTextFileSync(box.path("t"), "more", { append: true });
    assertThrows(() => withTable(box.path("t"), () => {}), DamagedTable);
  });
});
