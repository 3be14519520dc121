import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { RECOMMENDED } from "../../gates/registry.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";
import { bundle } from "./bundle.ts";
import { loadedWith } from "./chunks.ts";

describe("the hook's chunk", () => {
  it("holds no heavy library", () => {
    const packages = [...loadedWith(["cli/hook.ts"])].filter((name) => !name.startsWith("file:"));
    assertEquals(packages.sort(), ["@std/path", "@std/text/levenshtein-distance"]);
  });

  it("is all that the entry loads, and a passing call needs nothing of Node", async () => {
    using box = new Sandbox();
    await bundle(join(REPOSITORY, "cli", "main.ts"), box.path("bundle"), [["cli/hook.ts"]]);
    const chunks = Deno.readTextFileSync(box.path("bundle/main.js")).match(/chunk-\w+\.js/g);
    assert(chunks.length === 1, `it loads ${chunks}`);

    // Each of these loads a part of Node on first use, which takes longer than all of a hook's own work.
    const traps = ["process", "Buffer", "setTimeout"].map((name) =>
      `Object.defineProperty(globalThis, "${name}", { get: () => console.log("${name} was used") });`
    );
    box.write({ "trapped.js": `${traps.join("")} await import("./bundle/main.js");` });
    const stdin = JSON.stringify({
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command: "ls $A" },
    });
    const argv = [Deno.execPath(), "run", "-A", "--no-config", "trapped.js", "gate", ...RECOMMENDED];
    const { code, stdout } = await box.exec(argv, { stdin });
    assertEquals([code, stdout], [0, ""]);
  });
});
