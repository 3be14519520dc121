import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { dirname, join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { approve, commit } from "../testing/decisions.ts";
import { addRule, NEEDED, obedient } from "../testing/harness.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const ODD = `l'été "à 100%" $HOME (1) [x] & co`;
const CRONTAB = '#!/bin/sh\n[ "$1" = - ] && exec cat >"$HOME/table"\ncat "$HOME/table"\n';
const DASHED = "One \u2014 two.";

/** A sandbox whose HOME, project, temporary folder and binary all lie under awkward names. */
function awkward() {
  const box = new Sandbox();
  for (const key of ["dir", "home", "tmp"]) Deno.mkdirSync(box[key] = join(box.base, `${key} ${ODD}`));
  Object.assign(box.env, { HOME: box.home, TMPDIR: box.tmp, PATH: `${box.path("~/bin")}:${box.env.PATH}` });
  box.write({ "~/bin/crontab": CRONTAB, "~/table": "" });
  Deno.chmodSync(box.path("~/bin/crontab"), 0o755);

  const [program, ...words] = box.program;
  const moved = join(box.base, `program ${ODD}`, words.length === 0 ? "trimwrit" : "deno");
  Deno.mkdirSync(dirname(moved));
  Deno.copyFileSync(program, moved);
  box.program = [moved, ...words];
  return box;
}

describe("paths with spaces, quotes and accents", () => {
  it("work through the loop, the hooks and the schedule", async () => {
    using box = awkward();
    await using mock = await startMock((request) => {
      if (!request.text.includes("Use a dash")) return obedient(request);
      return request.text.includes("no-em-dash") ? "One, two." : DASHED;
    });
    useMock(box, mock);
    await box.git("init", "-q");

    await addRule(box, "banana", NEEDED);
    await box.ok("check");
    assertMatch(await box.ok("run", "--runs", "1", "--ablate", "rule"), /0001-no-banana +1.00 +0.00/);
    const target = `docs/${ODD}.md`;
    await addRule(box, "kumquat", "Never say kumquat.", "--target", target);
    const written = box.read(target);
    await box.ok("rule", "retire", "R0002", "--apply");
    assertEquals(box.read(target), "");
    await box.ok("rule", "restore", "R0002");
    assertEquals(box.read(target), written);
    assertEquals(JSON.parse(await box.ok("prune", "--json")).findings.filter(({ rule }) => rule), []);

    // A user's settings name the program, and a project's find it through a shell.
    for (const scope of ["user", "project"]) {
      await box.ok("install", "no-em-dash", "--scope", scope);
      const { stdout, stderr } = await box.exec([CLAUDE, "-p"], { stdin: "Use a dash." });
      assertEquals(stdout.trim(), "One, two.", `${scope}: ${stderr}`);
      await box.ok("uninstall", "no-em-dash", "--scope", scope);
    }

    await box.ok("memory", "hook", "install");
    approve(box, { [`${ODD}.txt`]: "a sample" });
    await commit(box, { [`${ODD}.txt`]: "1" }, "Start");
    const { files } = JSON.parse(await box.git("notes", "--ref=trimwrit", "show"));
    assertEquals(files.find(({ path }) => path === `${ODD}.txt`).reason, "a sample");

    if (Deno.build.os === "linux") {
      await box.ok("schedule", "add", "--roots", box.dir);
      // Cron would cut the command at a percent sign.
      const [, command] = /^(?:\S+ ){5}([^%\n]+)\n$/.exec(box.read("~/table"));
      const ran = await box.exec(["env", "-i", `DENO_DIR=${box.env.DENO_DIR}`, "/bin/sh", "-c", command], { cwd: "/" });
      assertEquals(ran.code, 0, box.read("~/.trimwrit/weekly/job.log"));
      assertStringIncludes(box.read("~/.trimwrit/weekly/todo.md"), "1 repo,");
    }

    await box.ok("uninstall", "--all");
    assertEquals([box.read("~/table"), statOf(box.path(".git/hooks/post-commit"))], ["", null]);
  });
});
