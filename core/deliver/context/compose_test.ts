import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { compose } from "./compose.ts";

const items = fc.array(fc.nat(30), { maxLength: 12 })
  .map((numbers) => numbers.map((n) => ({ key: `${n}`, text: `<${n}>${"x".repeat(n * n)}.` })));
const section = items.map((items) => ({ heading: "Heading:", items }));

describe("compose", () => {
  it("keeps to the limit, gives each item whole and once, and accounts for the whole floor", () => {
    const inputs = [section, fc.array(section, { maxLength: 4 }), items, fc.integer({ min: 500, max: 4000 })];
    fc.assert(
      fc.property(...inputs, (floor, sections, old, limit) => {
        const seen = new Set(old.map(({ key }) => key));
        const { text, given, left } = compose(floor, sections, seen, limit);
        assert(text.length <= limit);
        assertEquals(text.match(/<\d+>x*\./g) ?? [], given.map(({ text }) => text));
        const keys = [...seen, ...[...given, ...left].map(({ key }) => key)];
        assertEquals(new Set(keys).size, keys.length);
        assert(floor.items.every(({ key }) => keys.includes(key)));
        assertEquals(text.includes("did not fit"), left.length > 0);
      }),
      { seed: 7 },
    );
  });
});
