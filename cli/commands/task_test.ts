import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { InProcess } from "../../tools/testing/in_process.ts";

describe("task", () => {
  it("runs a gate's task in the project, and prints what it says", async () => {
    using box = new InProcess({ "a.txt": "a\n" });
    for (const args of ["init -q", "add -A", "commit -qm Start", "worktree add -q ../tree"]) {
      await box.git(...args.split(" "));
    }
    box.write({ "../tree/draft": "" });
    assertStringIncludes(await box.ok("task", "worktree-kit", "report"), "dirty (1): draft");
  });

  it("refuses a task that the gate lacks, and names those that are for people", async () => {
    using box = new InProcess();
    const { code, stderr } = await box.run("task", "worktree-kit", "raport");
    assertEquals(code, 2);
    assertStringIncludes(stderr, "It has: post-enter, report.");
  });
});
