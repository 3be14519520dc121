import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import * as v from "valibot";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { appendJsonl, newUid, readJsonl } from "./jsonl.ts";
import { statOf } from "./paths.ts";

function read(box, name = "log") {
  const damage = [];
  const rows = readJsonl(box.path(name), v.object({ text: v.string() }), (d) => damage.push([d.line, d.reason]));
  return { texts: [...rows].map(({ text }) => text), damage };
}

describe("JSON Lines", () => {
  it("reads a file as an editor saves it", () => {
    using box = new Sandbox({ log: '\uFEFF{"text":"a"}\r\n\r\n  \n{"text":"b"}' });
    assertEquals(read(box), { texts: ["a", "b"], damage: [] });
  });

  it("reports each damaged line by number and reads the rest", () => {
    const bytes = Uint8Array.from(
      '\n<<<<<<< HEAD\n{"text":1}\n{"text":"\xe9"}\n{"text":"a"}\n',
      (c) => c.charCodeAt(0),
    );
    using box = new Sandbox({ log: bytes });
    assertEquals(read(box), {
      texts: ["a"],
      damage: [[2, "not valid JSON"], [3, "text: Invalid type: Expected string but received 1"], [4, "not UTF-8 text"]],
    });
  });

  it("appends after a torn line without touching it", () => {
    using box = new Sandbox({ log: '{"text":"to' });
    appendJsonl(box.path("log"), [{ text: "a" }]);
    appendJsonl(box.path("log"), [{ text: "b" }]);
    assertEquals(box.read("log"), '{"text":"to\n{"text":"a"}\n{"text":"b"}\n');
  });

  it("creates nothing for no rows", () => {
    using box = new Sandbox();
    appendJsonl(box.path("new/log"), []);
    assertEquals(statOf(box.path("new")), null);
  });

  it("reads back whatever it wrote", () => {
    const text = fc.string({
      unit: fc.constantFrom("a", '"', "\\", "\n", "\r", "\0", "\u2028", "\uFEFF", "\ud800", "😀"),
    });
    const property = fc.property(fc.array(text), (texts) => {
      using box = new Sandbox();
      appendJsonl(box.path("new/log"), texts.map((text) => ({ text })));
      assertEquals(read(box, "new/log"), { texts, damage: [] });
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("makes distinct uids of 16 hex digits", () => {
    const uids = new Set(Array.from({ length: 200 }, newUid));
    assertEquals(uids.size, 200);
    for (const uid of uids) assertMatch(uid, /^[0-9a-f]{16}$/);
  });
});
