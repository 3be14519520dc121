import { assert, assertEquals, assertRejects } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../core/base/errors.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";
import { bundle } from "./bundle.ts";
import { compile } from "./compile.ts";
import { runStep } from "./step.ts";

const from = (path) => JSON.stringify(join(REPOSITORY, path));

const PROGRAM = {
  "main.ts": `
    import manifest from ${from("deno.json")} with { type: "json" };
    if (Deno.args[0] === "removed") Deno.removeSync(Deno.execPath());
    if (Deno.args.length > 0) await import("./lazy.ts");
    else console.log(Object.keys(manifest).join(), Deno.version.deno);`,
  "lazy.ts": `
    import { printTable } from ${from("cli/table.ts")};
    import { sha256 } from ${from("core/base/hash.ts")};
    import { readText, writeAtomic } from ${from("core/base/store/files.ts")};
    import { withLock } from ${from("core/base/store/lock.ts")};
    for (let i = 0; i < 20; i++) withLock("count", () => writeAtomic("count", String(Number(readText("count")) + 1)));
    printTable([{}, {}], [["日本", sha256("abc").slice(0, 8)], ["a", "b"]]);`,
};

// A bare `deno test` builds nothing, and so needs no runtime to compile with.
(Deno.env.get("TRIMWRIT_TEST_PROGRAM") === "binary" ? describe : describe.skip)("a compiled program", () => {
  it("holds its lazy chunks, runs them only on demand, and can lock, hash and measure text", async () => {
    using box = new Sandbox(PROGRAM);
    await bundle(box.path("main.ts"), box.path("bundle"));
    assert([...Deno.readDirSync(box.path("bundle"))].length > 1);
    const runtime = await compile(box.path("bundle/main.js"), box.path("program"));
    for (const name of ["bundle", ...Object.keys(PROGRAM)]) Deno.removeSync(box.path(name), { recursive: true });
    box.program = [box.path("program")];

    assertEquals(Deno.statSync(box.path("program")).mode & 0o777, 0o755);
    assertEquals(await box.ok(), `version ${runtime}\n`);
    const outputs = await Promise.all([1, 2, 3, 4].map(() => box.ok("lazy")));
    assertEquals(new Set(outputs), new Set(["日本 ba7816bf\na    b\n"]));
    assertEquals(box.read("count"), "80");
    // As in a plugin update during a long command.
    assertEquals(await box.ok("removed"), outputs[0]);
  });
});

describe("runStep", () => {
  const failures = [
    [["/no/such/program"], {}, "step failed: /no/such/program is not installed."],
    [["sh", "-c", "echo no space >&2; exit 1"], {}, "step failed:\nno space"],
    [["sleep", "30"], { timeoutMs: 20 }, "step did not finish in time."],
  ];
  for (const [argv, options, message] of failures) {
    it(`explains the failure of ${argv[0]}`, async () => {
      await assertRejects(() => runStep("step", argv, options), Refusal, message);
    });
  }
});
