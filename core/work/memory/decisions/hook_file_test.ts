import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { eraseHook, keptPath, writeHook } from "./hook_file.ts";

const THEIRS = "#!/bin/sh\necho theirs\n";

describe("the post-commit file", () => {
  it("keeps an earlier hook, and puts it back", () => {
    using box = new Sandbox({ "hooks/post-commit": THEIRS });
    const hook = box.path("hooks/post-commit");
    assertEquals([writeHook(hook, ["/bin/old"]), readText(keptPath(hook))], [true, THEIRS]);
    eraseHook(hook);
    assertEquals([readText(hook), readText(keptPath(hook))], [THEIRS, null]);
  });

  it("changes only our line of a file that the user has added to", () => {
    using box = new Sandbox();
    const hook = box.path("hooks/post-commit");
    assertEquals(writeHook(hook, ["/bin/old"]), false);
    Deno.writeTextFileSync(hook, "echo mine\n", { append: true });
    writeHook(hook, ["/bin/new", "$&"]);
    assertStringIncludes(readText(hook), "/bin/new '$&' </dev/null");
    eraseHook(hook);
    assertEquals(readText(hook), "#!/bin/sh\necho mine\n");
  });

  it("never puts a second hook over the one that it keeps", () => {
    using box = new Sandbox({ "hooks/post-commit": THEIRS });
    const hook = box.path("hooks/post-commit");
    writeHook(hook, ["/bin/old"]);
    Deno.writeTextFileSync(hook, "another");
    assertThrows(() => writeHook(hook, ["/bin/old"]), Refusal, "Delete one of them");
    assertEquals([readText(hook), readText(keptPath(hook))], ["another", THEIRS]);
  });
});
