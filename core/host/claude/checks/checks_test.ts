import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { shareHome } from "../../../../tools/testing/env.ts";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { reviewSettings } from "./checks.ts";

for (
  const [settings, expected] of [
    [{ claudeMdExcludes: ["**/rules/**"] }, true],
    [{ permissions: { deny: ["Skill"] } }, true],
    [{ claudeMdExcludes: [], permissions: { allow: ["Skill"] } }, false],
  ]
) {
  it(`${JSON.stringify(settings)} restricts loading: ${expected}`, () => {
    using box = new Sandbox({ ".claude/settings.json": JSON.stringify(settings) });
    using _home = shareHome(box);
    assertEquals(reviewSettings(box.dir, false).restrictsLoading, expected);
  });
}
