import { assertEquals, assertThrows } from "@std/assert";
import { it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { isFresh, readCache, stampsOf, writeCache } from "./cache.ts";

const json = (path) => JSON.parse(Deno.readTextFileSync(path));
const one = (path) => Deno.writeTextFileSync(path, "1");

it("a cache is stale once a source changes, appears or goes", () => {
  using box = new Sandbox({ same: "a", changed: "a", gone: "a" });
  const stamps = ["same", "absent", "changed", "new", "gone"].map((name) => stampsOf([box.path(name)]));
  box.write({ changed: "ab", new: "" });
  Deno.removeSync(box.path("gone"));
  assertEquals(stamps.map(isFresh), [true, true, false, false, false]);
});

it("a cache that is missing, damaged or cannot be written holds nothing", () => {
  using box = new Sandbox({ torn: "{" });
  for (const name of ["new/cache", "torn/cache"]) writeCache(box.path(name), one);
  const read = ["new/cache", "missing", "torn", "torn/cache"].map((name) => readCache(box.path(name), json));
  assertEquals(read, [1, undefined, undefined, undefined]);
  assertThrows(() => writeCache(box.path("bug"), () => null.bug), TypeError);
});
