import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";
import { bundle } from "./bundle.ts";
import { loadedWith } from "./chunks.ts";

describe("the hook's chunk", () => {
  it("holds no heavy library", () => {
    const packages = [...loadedWith(["cli/hook.ts"])].filter((name) => !name.startsWith("file:"));
    assertEquals(packages.sort(), ["@std/path", "@std/text/levenshtein-distance"]);
  });

  it("is all that the entry loads, besides the bundler's own helpers", async () => {
    using box = new Sandbox();
    await bundle(join(REPOSITORY, "cli", "main.ts"), box.path("bundle"), [["cli/hook.ts"]]);
    const chunks = Deno.readTextFileSync(box.path("bundle/main.js")).match(/chunk-\w+\.js/g);
    assert(chunks.length <= 2, `it loads ${chunks}`);
  });
});
