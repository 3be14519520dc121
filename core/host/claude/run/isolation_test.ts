import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { LINUX, MACOS, WINDOWS } from "../../../base/platform.ts";
import { isHarmless, isLoginVariable } from "../environment.ts";
import { isolationSettings } from "./isolation.ts";

describe("isolation on each system", () => {
  for (
    const [platform, cwd, folders] of [
      [WINDOWS, "C:\\Users\\me (2)\\Temp\\run", ["C:/Users/me ?2?/Temp", "C:/Users/me ?2?", "C:/Users", "C:"]],
      [MACOS, "/private/var/run", ["/private/var", "/private", ""]],
      [LINUX, "/a\\b/c:*/run", ["/a?b/c??", "/a?b", ""]],
    ]
  ) {
    it(`shuts out the rule files above ${cwd}`, () => {
      const { claudeMdExcludes } = isolationSettings(cwd, platform);
      assertEquals(
        claudeMdExcludes.filter((glob) => glob.endsWith("/CLAUDE.md")),
        folders.map((f) => `${f}/CLAUDE.md`),
      );
    });
  }

  it("keeps the path of Git Bash, and takes it from a repository only with trust", () => {
    assert(isLoginVariable("CLAUDE_CODE_GIT_BASH_PATH") && !isHarmless("CLAUDE_CODE_GIT_BASH_PATH"));
  });
});
