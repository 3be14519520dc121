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
  for (
    const [folder, expected] of [[".", true], ["src", true], ["src/", true], ["src/a.ts", true], ["sr", false], [
      "src/a",
      false,
    ]]
  ) {
    it(`is ${expected} for src/a.ts in ${folder}`, () => assertEquals(liesIn(folder, "src/a.ts"), expected));
  }
});
