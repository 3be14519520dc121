import { assert, assertEquals, assertThrows } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { isSystemError } from "../errors.ts";
import { displayPath, homeDir, isInside, lstatOf, realPath, statOf, unlessMissing, userPath } from "./paths.ts";

describe("paths", () => {
  it("takes a missing path for null, and hides no other error", () => {
    using box = new Sandbox({ file: "" });
    Deno.symlinkSync("nowhere", box.path("link"));
    assertEquals([statOf(box.path("link")), lstatOf(box.path("link")).isSymlink], [null, true]);
    assertEquals([lstatOf(box.path("none")), lstatOf(box.path("file/under"))], [null, null]);
    assertThrows(() => unlessMissing(() => Deno.readFileSync(box.dir)), Error, "os error");
  });

  for (const [path, inside] of Object.entries({ "/a/b": true, "/a/b/..c": true, "/a/bc": false, "/a/b/../c": false })) {
    it(`finds ${path} ${inside ? "inside" : "outside"} /a/b`, () => assertEquals(isInside("/a/b", path), inside));
  }

  const base = join(homeDir(), "project");
  const shown = [
    [base, "."],
    [join(base, "docs/a.md"), "docs/a.md"],
    [join(base, "~a"), "~a"],
    [join(base, "~/a.md"), "./~/a.md"],
    [join(homeDir(), ".claude/CLAUDE.md"), "~/.claude/CLAUDE.md"],
    ["/elsewhere/a.md", "/elsewhere/a.md"],
  ];
  for (const [path, form] of shown) {
    it(`shows ${form} and reads it back`, () => {
      assertEquals([displayPath(base, path), userPath(base, form)], [form, path]);
    });
  }

  it("resolves links on the way to a file that is not there yet", () => {
    using box = new Sandbox({ "real/deep/a": "" });
    Deno.symlinkSync("real/deep", box.path("folder"));
    Deno.symlinkSync("../new/b", box.path("real/deep/link"));
    assertEquals(realPath(box.path("folder/x/y")), box.path("real/deep/x/y"));
    assertEquals(realPath(box.path("folder/link")), box.path("real/new/b"));
  });

  it("reports a loop of links as the system's error", () => {
    using box = new Sandbox();
    Deno.symlinkSync("loop", box.path("loop"));
    assert(isSystemError(assertThrows(() => realPath(box.path("loop")))));
  });
});
