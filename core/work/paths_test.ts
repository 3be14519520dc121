import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { repository } from "../../tools/testing/decisions.ts";
import { projectOf } from "../base/git/project.ts";
import { liesIn, projectPath } from "./paths.ts";

describe("projectPath", () => {
  it("names a file from the top, and none outside the project", async () => {
    using box = await repository();
    const paths = [box.path("src/a.ts"), "src/../b.ts", box.dir, join(box.base, "elsewhere.ts")];
    assertEquals(paths.map((path) => projectPath(projectOf(box.dir), path)), ["src/a.ts", "b.ts", ".", null]);
  });
});

describe("liesIn", () => {
  it("holds for the path itself and each folder above it", () => {
    const folders = [".", "src", "src/", "src/a.ts", "sr", "src/a"];
    assertEquals(folders.filter((folder) => liesIn(folder, "src/a.ts")), folders.slice(0, 4));
  });

  it("has no path outside the project in its top", () => assertEquals(liesIn(".", "/etc/hosts"), false));
});
