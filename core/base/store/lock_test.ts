import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { join } from "@std/path";
import { REPOSITORY, Sandbox } from "../../../tools/testing/sandbox.ts";
import { withLock } from "./lock.ts";

function inAnotherProcess(box, code) {
  const script = `import { withLock } from "${import.meta.resolve("./lock.ts")}"; ${code}`;
  return box.exec([Deno.execPath(), "eval", "--config", join(REPOSITORY, "deno.json"), script], { timeoutMs: 60_000 });
}

describe("withLock", () => {
  it("loses no update between processes, by whichever name they know the file", async () => {
    using box = new Sandbox({ count: "0" });
    Deno.symlinkSync("count", box.path("link"));
    await Promise.all(["count", "link", "count"].map((name) =>
      inAnotherProcess(
        box,
        `for (let i = 0; i < 30; i++) withLock("${name}", () => {
          const seen = Number(Deno.readTextFileSync("count"));
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
          Deno.writeTextFileSync("count", String(seen + 1));
        });`,
      )
    ));
    assertEquals(box.read("count"), "90");
  });

  it("nests, and returns the work's result", () => {
    using box = new Sandbox();
    assertEquals(withLock(box.path("new/a"), () => withLock(box.path("new/a"), () => 7)), 7);
  });

  it("is free after its holder throws or is killed", async () => {
    using box = new Sandbox();
    assertThrows(() => withLock(box.path("a"), () => JSON.parse("{")), SyntaxError);
    const killed = await inAnotherProcess(box, `withLock("a", () => Deno.kill(Deno.pid, "SIGKILL"));`);
    assertEquals([killed.ending, killed.code], ["exit", 137]);
    assertEquals((await inAnotherProcess(box, `withLock("a", () => console.log("held"));`)).stdout, "held\n");
  });
});
