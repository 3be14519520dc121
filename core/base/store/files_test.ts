import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../errors.ts";
import { MAX_TEXT_BYTES, readExact, readText, writeAll, writeAtomic, writeIfAbsent } from "./files.ts";

describe("reading a file", () => {
  it("keeps every byte for an edit, and cleans the text for a parser", () => {
    using box = new Sandbox({ a: "\uFEFFé\r\nb" });
    assertEquals([readExact(box.path("a")), readText(box.path("a"))], ["\uFEFFé\r\nb", "é\nb"]);
  });

  it("gives null when there is none", () => {
    using box = new Sandbox({ a: "" });
    assertEquals(["a", "b", "a/b"].map((name) => readText(box.path(name))), ["", null, null]);
  });

  it("refuses a folder, another encoding and a file over the limit", () => {
    using box = new Sandbox({ latin1: new Uint8Array([0xe9]), large: "" });
    Deno.truncateSync(box.path("large"), MAX_TEXT_BYTES + 1);
    assertThrows(() => readExact(box.dir), Refusal, "is a folder");
    assertThrows(() => readExact(box.path("latin1")), Refusal, "is not UTF-8");
    assertThrows(() => readExact(box.path("large")), Refusal, "over the limit");
  });
});

describe("writing a file", () => {
  it("creates its folders and leaves nothing else", () => {
    using box = new Sandbox();
    writeAtomic(box.path("a/b/c"), "text");
    assertEquals(box.read("a/b/c"), "text");
    assertEquals([...Deno.readDirSync(box.path("a/b"))].map(({ name }) => name), ["c"]);
  });

  for (const mode of [0o600, 0o666, 0o755]) {
    it(`keeps mode ${mode.toString(8)}`, () => {
      using box = new Sandbox({ a: "old" });
      Deno.chmodSync(box.path("a"), mode);
      writeAtomic(box.path("a"), "new");
      assertEquals([box.read("a"), Deno.statSync(box.path("a")).mode & 0o777], ["new", mode]);
    });
  }

  it("writes through a link, also one whose target is not there yet", () => {
    using box = new Sandbox({ present: "old" });
    for (const target of ["present", "new/absent"]) {
      const link = box.path(`link-${target.length}`);
      Deno.symlinkSync(target, link);
      writeAtomic(link, "new");
      assertEquals([Deno.readLinkSync(link), box.read(target)], [target, "new"]);
    }
  });

  it("takes the longest name that a folder can hold", () => {
    using box = new Sandbox();
    writeAtomic(box.path("n".repeat(255)), "text");
    assertEquals(box.read("n".repeat(255)), "text");
  });

  it("refuses a read-only file", () => {
    using box = new Sandbox({ a: "old" });
    Deno.chmodSync(box.path("a"), 0o444);
    assertThrows(() => writeAtomic(box.path("a"), "new"), Refusal, "read-only");
    assertEquals(box.read("a"), "old");
  });

  it("leaves no temporary file when it fails", () => {
    using box = new Sandbox({ "folder/a": "" });
    assertThrows(() => writeAtomic(box.path("folder"), "text"));
    assertEquals([...Deno.readDirSync(box.dir)].map(({ name }) => name), ["folder"]);
  });

  it("spares what is there, when asked to", () => {
    using box = new Sandbox({ a: "old" });
    for (const name of ["a", "b"]) writeIfAbsent(box.path(name), "new");
    assertEquals([box.read("a"), box.read("b")], ["old", "new"]);
  });

  it("goes on after a short write", () => {
    const written = [];
    writeAll({ writeSync: (bytes) => (written.push(bytes[0]), 1) }, "aé");
    assertEquals(written, [0x61, 0xc3, 0xa9]);
  });
});
