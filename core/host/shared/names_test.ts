import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { hostNamed } from "../registry.ts";

for (
  const [name, tool, has] of [
    ["claude", "Write", "file_path, content"],
    ["codex", "apply_patch", "command"],
    ["gemini", "write_file", "file_path, content"],
  ]
) {
  it(`${name} knows the fields of ${tool}, and its own commands`, async () => {
    const { whyNoCallHas, isBuiltInCommand } = await (await hostNamed(name)).names();
    assertEquals(whyNoCallHas(tool, "text"), `${tool} has no field text. It has ${has}.`);
    assertEquals(["", has.split(",")[0]].map((field) => whyNoCallHas(tool, field)), [null, null]);
    assertEquals(whyNoCallHas("constructor", "text"), null);
    assertEquals(["Clear", "tidy"].map(isBuiltInCommand), [true, false]);
  });
}
