import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../errors.ts";
import { openRoot, withRootLock } from "./root.ts";

describe("a root", () => {
  it("has its cases under it, and opening it creates nothing", () => {
    using box = new Sandbox();
    const { ledger, results } = openRoot(box.dir, "cases");
    assertEquals([ledger, results], [box.path(".trimwrit/ledger.jsonl"), box.path("cases/results")]);
    assertEquals([...Deno.readDirSync(box.dir)], []);
  });

  it("must be a folder", () => {
    using box = new Sandbox({ file: "" });
    for (const name of ["file", "absent"]) assertThrows(() => openRoot(box.path(name)), Refusal, "Check --root.");
  });

  it("has git merge its ledger by union and ignore its lock", async () => {
    using box = new Sandbox();
    await box.git("init");
    withRootLock(openRoot(box.dir), () => {});
    assertEquals(
      await box.git("check-attr", "merge", ".trimwrit/ledger.jsonl"),
      ".trimwrit/ledger.jsonl: merge: union\n",
    );
    assertEquals(await box.git("ls-files", "-oi", "--exclude-standard"), ".trimwrit/ledger.jsonl.lock\n");
  });
});
