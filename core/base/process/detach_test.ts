import { assertEquals, assertNotEquals, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { REPOSITORY, Sandbox } from "../../../tools/testing/sandbox.ts";
import { statOf } from "../store/paths.ts";
import { spawnDetached } from "./detach.ts";

const CONFIG = `--config=${REPOSITORY}/deno.json`;

describe("spawnDetached", () => {
  it("leaves a program with its input, folder and environment, in its own group, after the caller has gone", async () => {
    using box = new Sandbox({ "sub/keep": "" });
    const script = `while [ ! -e go ]; do sleep 0.02; done; { wc -c; echo "$WORD $1"; ps -o pgid= -p $$; } >a; mv a b`;
    box.write({
      "caller.js": `import { spawnDetached } from ${JSON.stringify(import.meta.resolve("./detach.ts"))};
        const options = { cwd: "sub", stdin: "x".repeat(1e6) };
        await spawnDetached(["sh", "-c", ${JSON.stringify(script)}, "sh", "$(a b)"], options);`,
    });
    const caller = await box.exec([Deno.execPath(), "run", "-A", CONFIG, "caller.js"], { env: { WORD: "hello" } });
    assertEquals(caller.code, 0);
    box.write({ "sub/go": "" });
    for (let i = 0; i < 500 && !statOf(box.path("sub/b")); i++) await new Promise((done) => setTimeout(done, 20));
    const [size, words, group] = box.read("sub/b").split("\n").map((line) => line.trim());
    assertEquals([size, words], ["1000000", "hello $(a b)"]);
    assertNotEquals(group, (await box.exec(["ps", "-o", "pgid=", "-p", `${Deno.pid}`])).stdout.trim());
    assertEquals([...Deno.readDirSync(box.tmp)], []);
  });

  it("throws when there is no such program", async () => {
    await assertRejects(() => spawnDetached(["no-such-program"]), Error, "cannot start no-such-program");
  });
});
