import { assertEquals, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { statOf } from "../../base/store/paths.ts";
import { importAdaptFolder } from "./adapt.ts";

const said = `${JSON.stringify({ type: "user", uuid: "a", message: { content: "no, we use pnpm" } })}\n`;

describe("importAdaptFolder", () => {
  it("does not follow a link out of the archive", async () => {
    using box = new Sandbox({ "old/data/archive/p/in.jsonl": said, "elsewhere/out.jsonl": said });
    using _ = shareHome(box);
    Deno.symlinkSync(box.path("elsewhere"), box.path("old/data/archive/q"));
    assertEquals((await importAdaptFolder(box.path("old"), [])).transcripts, 1);
  });

  it("does not take an archive that it cannot read for an empty one", async () => {
    using box = new Sandbox({ "old/data/queue/queue.jsonl": "" });
    using _ = shareHome(box);
    Deno.symlinkSync("archive", box.path("old/data/archive"));
    await assertRejects(() => importAdaptFolder(box.path("old"), []), Error, "data/archive");
  });

  it("stores a quote once, under the lock that ingest takes and no other", async () => {
    const evidence = [{ session: "12345678", ts: "2026-01-01", quote: "we use pnpm", project: "project" }];
    const rule = { id: "R-0001", rule: "Use pnpm.", why: "", category: "process", status: "adopted", scope: "global" };
    using box = new Sandbox({ "old/rules/ledger.json": JSON.stringify({ schema: 1, rules: [{ ...rule, evidence }] }) });
    using _ = shareHome(box);
    for (const quotes of [1, 0]) assertEquals((await importAdaptFolder(box.path("old"), [])).quotes, quotes);
    assertEquals(statOf(box.path("~/.trimwrit/evidence.jsonl.lock")), null);
  });
});
