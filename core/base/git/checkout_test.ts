import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateWorld } from "../../../tools/testing/gate_cases.ts";
import { hook } from "../../../tools/testing/hooks.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { checkoutAt, checkoutOfGitDir } from "./checkout.ts";
import { git } from "./run.ts";

describe("checkoutAt", () => {
  it("asks git for the branch of a reftable repository", async () => {
    // Git has that format from 2.45, so a script stands in for it.
    using box = new Sandbox({
      ".git/HEAD": "ref: refs/heads/.invalid\n",
      "~/bin/git": '#!/bin/sh\n[ "$3" = symbolic-ref ] && echo refs/heads/topic\n',
      "~/.claude/trimwrit-gates.json": '{"check-gate": {"branch": true}}',
    });
    Deno.chmodSync(box.path("~/bin/git"), 0o755);
    const start = { hook_event_name: "SessionStart", source: "startup" };
    assertEquals((await hook(box, "check-gate", start, { PATH: box.path("~/bin") })).context, "Git branch: topic");
  });

  it("tells a main checkout, a worktree, a submodule and a bare repository's worktree apart", async () => {
    using box = await gateWorld();
    const [top, commonDir] = [box.path("main"), box.path("main/.git")];
    const main = { top, gitDir: commonDir, commonDir, isMain: true, mainTop: top, branch: "main" };
    const gitDir = `${commonDir}/worktrees/worktree`;
    const linked = { ...main, top: box.path("worktree"), gitDir, isMain: false, branch: "feat" };
    Deno.symlinkSync(top, box.path("link"));
    for (const path of ["main", "main/not/yet.txt", "link/.claude", `main/${"x".repeat(300)}`]) {
      assertEquals(checkoutAt(box.path(path)), main);
    }
    assertEquals(checkoutAt(box.path("worktree/a")), linked);
    assertEquals(checkoutOfGitDir(gitDir), linked);
    assertEquals(checkoutOfGitDir(commonDir), main);
    assertEquals(checkoutAt(box.home), null);

    await box.git("-C", "main", "-c", "protocol.file.allow=always", "submodule", "add", "-q", box.path("plain"), "sub");
    const sub = checkoutAt(box.path("main/sub"));
    assertEquals([sub.isMain, sub.mainTop, sub.commonDir], [true, box.path("main/sub"), `${commonDir}/modules/sub`]);

    await box.git("clone", "-q", "--bare", "plain", "bare/.git");
    assertEquals((await git(box.path("bare"), ["worktree", "add", "--detach", "one"], { env: box.env })).code, 0);
    const one = checkoutAt(box.path("bare/one"));
    assertEquals([one.isMain, one.mainTop, one.branch], [false, null, null]);
  });
});
