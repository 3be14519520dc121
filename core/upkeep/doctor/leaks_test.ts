import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { rootAt } from "../../base/store/root.ts";
import { runChecks } from "./check.ts";
import { checkLeaks } from "./leaks.ts";

describe("checkLeaks", () => {
  const folders = {
    ".claude/skills": ".claude/other",
    ".claude/skills/a/references": ".claude/skills/a/.sidecar.json",
  };
  for (const [folder, beside] of Object.entries(folders)) {
    it(`says so when it cannot look into ${folder}`, async () => {
      using box = new Sandbox({ [beside]: "{}" });
      using _ = shareHome(box);
      const check = async () => (await runChecks({ privacy: () => checkLeaks(rootAt(box.dir)) }))[0];
      assertEquals((await check()).status, "ok");
      // A mode would not keep the superuser out, and a loop does.
      Deno.symlinkSync(box.path(folder), box.path(folder));
      const { status, detail } = await check();
      assertEquals(status, "fail");
      assertMatch(detail, new RegExp(`could not finish.*${folder}`));
    });
  }
});
