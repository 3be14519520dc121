import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { cleanProse, isJsonDocument } from "./clean.ts";

describe("cleanProse", () => {
  for (
    const [text, clean] of [
      ["a\n```js\nb\n```\nc", "a\n\nc"],
      ["\uFEFF~~~\r\nb\r\n~~~\r\nc", "\nc"],
      ["a\n```\nnever closed", "a\n"],
      ["a `b` and ``c ` d``", "a [code] and [code]"],
      ["a ` b\n\nc ` d", "a ` b\n\nc ` d"],
      ["> a\n- > b\nc > d", "\n\nc > d"],
      [`"a" “b” « c » 'd' ‘it’s e’`, "[quote] [quote] [quote] [quote] [quote]"],
      [`It said "stop." Then`, "It said [quote]. Then"],
      [`it's the users' and l'autre, 27" or 32"`, `it's the users' and l'autre, 27" or 32"`],
    ]
  ) it(JSON.stringify(text), () => assertEquals(cleanProse(text), clean));

  it("keeps every character of a text with no code and no quotation", () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(..."a .*-\n") }), (text) => {
        assertEquals(cleanProse(text), text);
      }),
      { seed: 1 },
    );
  });
});

describe("isJsonDocument", () => {
  it("wants a whole object or array", () => {
    assertEquals([' {"a":1}\n', "[1]", "[done] ok", "12"].map(isJsonDocument), [true, true, false, false]);
  });
});
