import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { buildIndex } from "./build.ts";
import { judge, search } from "./search.ts";

const words = (prefix, length) => Array.from({ length }, (_, at) => `${prefix}${at}x`).join(" ");
const PLAIN = Array.from({ length: 70 }, (_, at) => ({ text: words(`d${at}w`, 5) }));

describe("search with cues", () => {
  it("leaves the fit of a document without cues as it was", () => {
    const mixed = PLAIN.map((fields, at) => at % 2 === 1 ? { ...fields, cues: words(`c${at}w`, 30) } : fields);
    const [before, after] = [buildIndex(PLAIN), buildIndex(mixed)];
    PLAIN.forEach(({ text }, at) => {
      assertEquals(search(after, text)[0].cued, at % 2 === 1);
      if (at % 2 === 0) assertEquals(search(after, text), search(before, text));
    });
  });

  it("asks less of the best document when it is far ahead, has cues and shares three terms", () => {
    const passesBelowBar = (query, change) => {
      const index = buildIndex(PLAIN.map(change));
      return Array.from({ length: 40 }, (_, noise) => search(index, `${query} d1w0x ${words("n", noise)}`))
        .some(([best]) => best?.fit < 1);
    };
    const cued = (one) => ({ ...one, cues: "refund" });
    assertEquals(passesBelowBar(words("d0w", 3), cued), true);
    assertEquals(passesBelowBar(words("d0w", 3), (one) => one), false);
    assertEquals(passesBelowBar(words("d0w", 2), cued), false);
    assertEquals(passesBelowBar(`${words("d0w", 3)} ${words("d2w", 3)}`, cued), false);
  });

  it("has no near miss among documents without cues", () => {
    const nearMisses = (documents) => {
      const index = buildIndex(documents);
      const queries = Array.from({ length: 40 }, (_, noise) => `d0w0x d0w1x d0w2x ${words("n", noise)}`);
      return queries.some((query) => judge(index, query).near);
    };
    assertEquals([nearMisses(PLAIN), nearMisses(PLAIN.map((one) => ({ ...one, cues: "refund" })))], [false, true]);
  });
});
