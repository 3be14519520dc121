import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { InProcess } from "../../tools/testing/in_process.ts";

describe("memory recall --file", () => {
  it("looks up a file that is in no repository, and refuses one in another", async () => {
    using box = new InProcess({ "vendor/lib/a.ts": "" });
    await box.git("init", "-q");
    await box.git("init", "-q", "vendor/lib");
    assertStringIncludes(await box.ok("memory", "recall", "--file", "../notes.md"), "no decision found");
    const { code, stderr } = await box.exec([...box.program, "memory", "recall", "--file", "vendor/lib/a.ts"]);
    assertStringIncludes(stderr, "Name its project with --root");
    assertEquals(code, 2);
  });
});
