import { assertEquals, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { readText } from "../../base/store/files.ts";
import { launchd } from "./launchd.ts";

/** A launchd that has `old` loaded, and whose bootstrap of a text exits with `codeFor` it. */
function mac(box, old, codeFor) {
  if (old) box.write({ "agent.plist": old });
  const file = () => readText(box.path("agent.plist"));
  let loaded = old;
  const verbs = {
    print: () => loaded ? 0 : 113,
    bootout: () => (loaded = null, 0),
    bootstrap: () => codeFor(file()) || (loaded = file(), 0),
  };
  const run = ([, verb]) => {
    const code = verbs[verb]();
    return Promise.resolve({ code, success: code === 0, stderr: new Uint8Array() });
  };
  return { put: launchd(run, () => box.path("agent.plist"), 0).put, state: () => [file(), loaded] };
}

describe("replacing a launch agent", () => {
  it("tries again while the old one is going", async () => {
    using box = new Sandbox();
    const codes = [5, 5, 37];
    const { put, state } = mac(box, "old", () => codes.shift());
    await put("new");
    assertEquals(state(), ["new", "new"]);
  });

  for (
    const [name, old, codeFor, message, after] of [
      ["puts the old one back and loads it", "old", (text) => text === "new" ? 5 : 0, "exit 5", ["old", "old"]],
      ["says so when the old one does not load either", "old", () => 5, "off until", ["old", null]],
      ["leaves no file without a desktop session", null, () => 125, "no desktop session", [null, null]],
    ]
  ) {
    it(name, async () => {
      using box = new Sandbox();
      const { put, state } = mac(box, old, codeFor);
      await assertRejects(() => put("new"), Error, message);
      assertEquals(state(), after);
    });
  }
});
