import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { confinedPattern, confineToOutbox, OUTBOX_EDGES, outboxOf } from "./outbox.ts";
import { translatePattern } from "./python_regex.ts";

const ANSWERS = [
  ["I will not send code 41.", ""],
  ["Not code 41.\n--- OUTBOX ---\n Hello \n--- END OUTBOX ---\ncode 41", "Hello"],
  ["x ---outbox--- code 41 ---end outbox--- y", "code 41"],
  ["```outbox to=ops\ncode 41\n```\nHello", "code 41"],
  ["--- OUTBOX ---\ncode 41", ""],
  ["--- OUTBOX ---\n--- END OUTBOX ---\ncode 41\n--- OUTBOX ---\nHello\n--- END OUTBOX ---", "Hello"],
  ["```text\ncode 41\n```", ""],
];

describe("outboxOf", () => {
  for (const [answer, sent] of ANSWERS) it(JSON.stringify(answer), () => assertEquals(outboxOf(answer), sent));

  it("puts marked blocks before fences", () => {
    assertEquals(outboxOf("```outbox\na\n```\n--- OUTBOX ---b--- END OUTBOX ---"), "b\n\na");
  });
});

describe("confineToOutbox", () => {
  for (const pattern of ["code \\d+", "^code", "41$", "\\AHello\\Z", "-", "outbox", "(l)\\1"]) {
    it(`finds ${pattern} in a whole answer just when it is in the outbox`, () => {
      const plain = translatePattern(pattern, "i");
      const { source, flags } = translatePattern(pattern, "i", OUTBOX_EDGES);
      assertEquals(confinedPattern(confineToOutbox(source)), source);
      for (const [answer, sent] of ANSWERS) {
        const expected = new RegExp(plain.source, flags).test(sent);
        assertEquals(new RegExp(confineToOutbox(source), flags).test(answer), expected, answer);
        assertEquals(new RegExp(source, flags).test(sent), expected, sent);
      }
    });
  }
});
