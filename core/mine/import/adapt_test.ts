import { assertEquals, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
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
});
